package gate

import (
	"net"
	"os"
	"strings"
	"syscall"
	"testing"
)

func TestClosedPortsAreExplainedOnEverySystem(t *testing.T) {
	for errno, want := range map[syscall.Errno]string{
		syscall.ECONNREFUSED: "was refused", 10061: "was refused",
		syscall.ECONNRESET: "closed the connection", 10054: "closed the connection", 10053: "closed the connection",
	} {
		err := &net.OpError{Op: "dial", Err: os.NewSyscallError("connectex", errno)}
		if got := Explain(err).Error(); !strings.Contains(got, want) || IsClosedPort(err) != (want == "was refused") {
			t.Errorf("%d is explained as %q", errno, got)
		}
	}
}
