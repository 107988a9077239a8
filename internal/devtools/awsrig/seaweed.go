//go:build unix

package awsrig

import (
	"errors"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Seaweed is a SeaweedFS server. Unlike moto, its S3 checks a presigned link's signature and expiry.
type Seaweed struct {
	// Address is where it will answer, some seconds after its start.
	Address string

	server   *exec.Cmd
	lifeline io.Closer
	// sockets are those that it opens outside its folder, and leaves when it is killed.
	sockets []string
}

// StartSeaweed runs one in dir, on loopback, that knows the credentials of one function.
func (r *Rig) StartSeaweed(dir, function string) (_ *Seaweed, err error) {
	s := &Seaweed{}
	args := []string{
		"-c", supervise, os.DevNull, filepath.Join(r.config.Tools, "python/bin/weed"), "-logtostderr", "server", "-s3", "-dir=.",
		"-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false", "-master.peers=none", "-s3.port.iceberg=0",
		"-filer.localSocket=filer.sock", "-s3.localSocket=s3.sock", "-volume.minFreeSpace=1MiB", "-master.volumeSizeLimitMB=16",
	}
	for _, flag := range []string{"master.port", "master.port.grpc", "volume.port", "volume.port.grpc",
		"filer.port", "filer.port.grpc", "s3.port.grpc", "s3.port"} {
		if s.Address, err = freeAddress(); err != nil {
			return nil, err
		}
		_, port, _ := net.SplitHostPort(s.Address)
		args = append(args, "-"+flag+"="+port)
		if part, isGRPC := strings.CutSuffix(flag, ".port.grpc"); isGRPC {
			s.sockets = append(s.sockets, "/tmp/seaweedfs-"+part+"-grpc-"+port+".sock")
		}
	}
	s.server = exec.Command("/bin/sh", args...)
	s.server.Dir, s.server.Env = dir, append(sdkEnv(r.Endpoint, function), "HOME="+dir)
	s.server.Stdout, s.server.Stderr = r.config.Logs, r.config.Logs
	s.lifeline, err = s.server.StdinPipe()
	return s, errors.Join(err, s.server.Start())
}

// Close ends the server.
func (s *Seaweed) Close() {
	_ = s.lifeline.Close()
	_ = s.server.Wait() // which reports the kill
	for _, socket := range s.sockets {
		_ = os.Remove(socket)
	}
}
