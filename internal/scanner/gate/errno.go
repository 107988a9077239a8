package gate

import (
	"errors"
	"syscall"
)

// Windows reports Winsock's codes, which package syscall does not take for its
// ECONNREFUSED and ECONNRESET. No other system uses these numbers.
const (
	winsockAborted syscall.Errno = 10053
	winsockReset   syscall.Errno = 10054
	winsockRefused syscall.Errno = 10061
)

// IsClosedPort reports whether err says that nothing listens on the port.
func IsClosedPort(err error) bool {
	return errors.Is(err, syscall.ECONNREFUSED) || errors.Is(err, winsockRefused)
}

func isReset(err error) bool {
	return errors.Is(err, syscall.ECONNRESET) || errors.Is(err, winsockReset) || errors.Is(err, winsockAborted)
}
