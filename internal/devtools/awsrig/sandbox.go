//go:build unix

package awsrig

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"assay/internal/transport/api"
)

// Binary is where a function's build for this machine is.
func (r *Rig) Binary(function string) string {
	return filepath.Join(r.config.Root, "bin/functions", function, "bootstrap")
}

// buildFunctions builds as sam build does, through the Makefile, but for this machine.
func (r *Rig) buildFunctions(ctx context.Context) error {
	for function := range r.Stack.Functions {
		build := exec.CommandContext(ctx, "make", "-s", "-C", r.config.Root, "build-"+function,
			"ARTIFACTS_DIR="+filepath.Dir(r.Binary(function)), "LAMBDA_OS="+runtime.GOOS, "LAMBDA_ARCH="+runtime.GOARCH)
		if output, err := build.CombinedOutput(); err != nil {
			return fmt.Errorf("build %s: %w\n%s", function, err, output)
		}
	}
	return nil
}

// nextPort stays below the range that the system hands out, where another
// connection could take a port between its choice and its use.
var nextPort atomic.Int32

func freeAddress() (string, error) {
	const first, count = 20000, 10000
	nextPort.CompareAndSwap(0, 1+rand.Int32N(count))
	for range count {
		address := fmt.Sprintf("127.0.0.1:%d", first+nextPort.Add(1)%count)
		if listener, err := net.Listen("tcp", address); err == nil {
			return address, listener.Close()
		}
	}
	return "", errors.New("no port is free")
}

// sandbox is one execution environment: a Lambda emulator, which takes one invocation at a time.
type sandbox struct {
	emulator *exec.Cmd
	lifeline io.Closer
	address  string
	pidFile  string
}

// supervise runs a command until standard input closes, as it also does when
// the rig dies, and then kills it and the process named in the file $0.
const supervise = `"$@" & read -r _; kill -9 $! $(cat "$0" 2>/dev/null) 2>/dev/null; wait $! 2>/dev/null`

func (r *Rig) startSandbox(function string, extraEnv []string) (*sandbox, error) {
	address, err := freeAddress()
	runtimeAPI, otherErr := freeAddress()
	if err := errors.Join(err, otherErr); err != nil {
		return nil, err
	}
	s := &sandbox{address: address, pidFile: filepath.Join(r.scratch, address)}
	// Without both addresses the emulator listens on every interface. The shell records the function's own process.
	s.emulator = exec.Command("/bin/sh", "-c", supervise, s.pidFile,
		filepath.Join(r.config.Tools, "bin/aws-lambda-rie"), "--log-level", "error",
		"--runtime-interface-emulator-address", address, "--runtime-api-address", runtimeAPI,
		"/bin/sh", "-c", `echo $$ >"$1"; exec "$0"`, r.Binary(function), s.pidFile)
	s.emulator.Env = append(r.FunctionEnv(function), extraEnv...)
	s.emulator.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // an interrupt at the terminal is for the rig alone
	s.emulator.Stdout, s.emulator.Stderr, s.emulator.WaitDelay = r.config.Logs, r.config.Logs, time.Second
	if s.lifeline, err = s.emulator.StdinPipe(); err != nil {
		return nil, err
	}
	if err := s.emulator.Start(); err != nil {
		return nil, err
	}
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		if conn, err := net.Dial("tcp", address); err == nil {
			return s, conn.Close()
		}
	}
	s.close()
	return nil, errors.New("the Lambda emulator did not start")
}

// FunctionEnv is the environment of a function's process. Its access key tells the rig whose role applies.
func (r *Rig) FunctionEnv(function string) []string {
	deployed, key := r.Stack.Functions[function], function
	variables := maps.Clone(deployed.Env)
	variables["ASSAY_OWN_HOSTS"] = r.own
	for _, name := range []string{"ASSAY_CALLBACK_URL", "ASSAY_PUBLIC_URL"} {
		if variables[name] != "" {
			variables[name] = strings.TrimSuffix(r.URL, api.Prefix)
		}
	}
	if function == "BrowserFunction" { // as its image does
		variables["ASSAY_BROWSER"] = r.config.Browser
	}
	for name, value := range r.Overrides {
		if _, declared := variables[name]; declared { // as sam local does
			variables[name], key = value, operatorKey
		}
	}
	env := append(sdkEnv(r.Endpoint, key), "AWS_LAMBDA_FUNCTION_NAME="+deployed.Name,
		"AWS_LAMBDA_FUNCTION_TIMEOUT="+strconv.Itoa(deployed.Timeout))
	for name, value := range variables {
		env = append(env, name+"="+value)
	}
	return append(env, r.config.Env...)
}

func (s *sandbox) invoke(ctx context.Context, payload []byte) ([]byte, error) {
	address := "http://" + s.address + "/2015-03-31/functions/function/invocations"
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(payload))
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	body, err := io.ReadAll(response.Body)
	return body, errors.Join(err, response.Body.Close())
}

// signal reaches the function's process, once it has started.
func (s *sandbox) signal(signal syscall.Signal) error {
	text, err := os.ReadFile(s.pidFile)
	if err != nil {
		return err
	}
	pid, err := strconv.Atoi(strings.TrimSpace(string(text)))
	if err != nil {
		return err
	}
	return syscall.Kill(pid, signal)
}

func (s *sandbox) close() {
	_ = s.lifeline.Close()
	_ = s.emulator.Wait() // which reports the kill
}
