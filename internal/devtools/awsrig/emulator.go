//go:build unix

package awsrig

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const (
	region     = "us-east-1"
	awsAccount = "123456789012"
	// operatorKey is the access key of everything but a function, and is granted all.
	operatorKey = "operator"
)

// sdkEnv is the environment in which an AWS SDK reaches only endpoint.
func sdkEnv(endpoint, accessKey string) []string {
	return []string{
		"AWS_EC2_METADATA_DISABLED=true", "AWS_ENDPOINT_URL=" + endpoint, "AWS_REGION=" + region, "AWS_DEFAULT_REGION=" + region,
		"AWS_ACCESS_KEY_ID=" + accessKey, "AWS_SECRET_ACCESS_KEY=emulated",
	}
}

// OperatorEnv is the environment in which assay admin --stack reaches the rig.
func (r *Rig) OperatorEnv() []string { return sdkEnv(r.Endpoint, operatorKey) }

func confineSDK(endpoint string) (err error) {
	for _, pair := range os.Environ() {
		if name, _, _ := strings.Cut(pair, "="); strings.HasPrefix(name, "AWS_") {
			err = errors.Join(err, os.Unsetenv(name))
		}
	}
	for _, pair := range append(sdkEnv(endpoint, operatorKey), "AWS_CONFIG_FILE="+os.DevNull, "AWS_SHARED_CREDENTIALS_FILE="+os.DevNull) {
		name, value, _ := strings.Cut(pair, "=")
		err = errors.Join(err, os.Setenv(name, value))
	}
	return err
}

// Python prepares one of the emulator's scripts, with an SDK that reaches only endpoint.
func (c Config) Python(endpoint, script string, args ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(c.Tools, "python/bin/python"),
		append([]string{"-B", filepath.Join(c.Root, "internal/devtools/awsrig/emulator", script)}, args...)...)
	cmd.Env = append(sdkEnv(endpoint, operatorKey), "HOME="+c.Tools)
	return cmd
}

func (r *Rig) startEmulator(ctx context.Context) error {
	address, err := freeAddress()
	if err != nil {
		return err
	}
	r.moto = "http://" + address
	cmd := r.config.Python(r.moto, "main.py")
	cmd.Env = append(cmd.Env, "MOTO_PORT="+address[strings.LastIndex(address, ":")+1:])
	cmd.Stderr = r.config.Logs
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	stdout, err := cmd.StdoutPipe()
	if err := errors.Join(err, cmd.Start()); err != nil {
		return fmt.Errorf("start the emulator, which make test-aws installs: %w", err)
	}
	kill := func() { _ = cmd.Process.Kill() }
	r.closers = append(r.closers, func() { kill(); _ = cmd.Wait() })
	defer context.AfterFunc(ctx, kill)()

	settings := struct {
		Rig        string            `json:"rig"`
		Template   string            `json:"template"`
		Stack      string            `json:"stack"`
		Parameters map[string]string `json:"parameters"`
		Named      map[string]string `json:"named"`
	}{r.Endpoint, filepath.Join(r.config.Root, "template.yaml"), StackName, map[string]string{}, r.Overrides}
	maps.Copy(settings.Parameters, r.config.Parameters)
	if r.config.Browser != "" {
		settings.Parameters["BrowserImage"] = awsAccount + ".dkr.ecr.invalid/assay:rig"
	}
	if err := json.NewEncoder(stdin).Encode(settings); err != nil {
		return err
	}
	line, err := bufio.NewReader(stdout).ReadBytes('\n')
	if err != nil {
		return errors.New("the emulator could not deploy the template; its log says why")
	}
	return json.Unmarshal(line, &r.Stack)
}
