//go:build unix

// Package awsrig runs the AWS home with no account and no Docker. It deploys
// template.yaml into moto, runs the real function binaries under AWS's Lambda
// emulator, and plays the gateway, the triggers and IAM as the template declares
// them. Everything listens on loopback, unless Config.Bridge says otherwise.
package awsrig

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"assay/internal/transport/api"
)

// StackName is the name under which the template is deployed.
const StackName = "assay"

// Config says how to start a rig.
type Config struct {
	// Root is the project's folder, and Tools the one that install.sh filled.
	Root, Tools string
	Parameters  map[string]string
	// Browser is the path of a Chromium, which stands in for the browser function's
	// image. Without it the stack has no such function.
	Browser string
	// Env overrides variables of every function, as NAME=VALUE.
	Env []string
	// Listen is the gateway's address. The default is a free port.
	Listen string
	// Tick, if set, replaces the interval of the template's schedules.
	Tick time.Duration
	// Logs receives what the functions and the emulator print.
	Logs io.Writer
	// EnvFile makes the rig what sam local needs: the file's variables override
	// the template's, the resources that it names exist at the endpoint that it
	// names, and no trigger fires.
	EnvFile string
	// Bridge, with EnvFile, is Docker's address for this machine on Linux, where
	// containers cannot reach its loopback. The emulated services then listen there too.
	Bridge string
}

// Stack is what was deployed, as the emulator read it back.
type Stack struct {
	Outputs map[string]string `json:"outputs"`
	// Functions is by logical id, as a Trigger names them.
	Functions          map[string]Function `json:"functions"`
	StateMachineGrants []Grant             `json:"state_machine_grants"`
	Routes             []Trigger           `json:"routes"`
	Schedules          []Trigger           `json:"schedules"`
}

// Function is a deployed function.
type Function struct {
	Name    string            `json:"name"`
	Timeout int               `json:"timeout"`
	Memory  int               `json:"memory"`
	Env     map[string]string `json:"env"`
	Grants  []Grant           `json:"grants"`
	// PerTenant is Lambda's tenant isolation: each call names a tenant, and shares no sandbox with another's.
	PerTenant bool `json:"per_tenant"`
}

// Trigger is a route or a schedule, and the function that it invokes.
type Trigger struct {
	Function string `json:"function"`
	Rule     string `json:"rule"`
}

// Rig is a running stack.
type Rig struct {
	Stack Stack
	// URL is the API's, and Endpoint stands for every AWS service.
	URL, Endpoint string
	// Overrides are the env file's variables.
	Overrides map[string]string

	config Config
	moto   string
	// own lists the rig's addresses, which no scan may reach.
	own     string
	scratch string
	lambda  *lambdaService
	meter   meter
	outbox  outbox
	// ready is closed once Stack is known.
	ready      chan struct{}
	ctx        context.Context
	background sync.WaitGroup
	closers    []func()
}

// Start deploys the stack. It also points this process's AWS settings at the
// rig, so that no SDK in it can reach anything else.
func Start(ctx context.Context, config Config) (_ *Rig, err error) {
	r := &Rig{config: config, meter: meter{usage: Usage{}}, ready: make(chan struct{})}
	r.lambda = &lambdaService{rig: r, idle: map[string][]*sandbox{}}
	defer func() {
		if err != nil {
			r.Close()
		}
	}()
	if r.scratch, err = os.MkdirTemp("", "assay-rig-"); err != nil {
		return nil, err
	}
	var stop context.CancelFunc
	r.ctx, stop = context.WithCancel(context.WithoutCancel(ctx))
	r.closers = append(r.closers, func() { _ = os.RemoveAll(r.scratch) }, r.background.Wait, r.lambda.close, stop)
	if err := r.readEnvFile(); err != nil {
		return nil, err
	}
	if r.Endpoint, err = r.listen(strings.TrimPrefix(r.Overrides[endpointVariable], "http://"), r.services()); err != nil {
		return nil, err
	}
	if config.Bridge != "" {
		if _, err := r.listen(strings.Replace(r.Endpoint, "http://127.0.0.1", config.Bridge, 1), r.services()); err != nil {
			return nil, err
		}
	}
	if err := confineSDK(r.Endpoint); err != nil {
		return nil, err
	}
	if err := r.startEmulator(ctx); err != nil {
		return nil, err
	}
	if err := r.buildFunctions(ctx); err != nil {
		return nil, err
	}
	gateway, err := r.listen(config.Listen, http.HandlerFunc(r.serveGateway))
	r.URL, r.own = gateway+api.Prefix, strings.ReplaceAll(gateway+","+r.Endpoint+","+r.moto, "http://", "")
	if close(r.ready); err != nil || config.EnvFile != "" {
		return r, err
	}
	return r, r.fireSchedules()
}

// Close ends every process of the rig.
func (r *Rig) Close() {
	for _, release := range slices.Backward(r.closers) {
		release()
	}
}

const (
	endpointVariable = "ASSAY_AWS_ENDPOINT"
	dockerHost       = "host.docker.internal"
)

func (r *Rig) readEnvFile() error {
	if r.config.EnvFile == "" {
		return nil
	}
	text, err := os.ReadFile(r.config.EnvFile)
	if err != nil {
		return err
	}
	var file struct{ Parameters map[string]string }
	err = json.Unmarshal(text, &file)
	if r.Overrides = file.Parameters; err == nil { // outside a container, Docker's name for this machine means loopback
		r.Overrides[endpointVariable] = strings.Replace(r.Overrides[endpointVariable], dockerHost, "127.0.0.1", 1)
	}
	return err
}

func (r *Rig) onBridge(address string) bool {
	at, err := netip.ParseAddrPort(address)
	return err == nil && at.Addr().IsPrivate() && at.Addr().String() == r.config.Bridge
}

func (r *Rig) listen(address string, handler http.Handler) (url string, _ error) {
	if address = cmp.Or(address, "127.0.0.1:0"); !strings.HasPrefix(address, "127.0.0.1:") && !r.onBridge(address) {
		return "", fmt.Errorf("the rig listens only on 127.0.0.1, not on %s", address)
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return "", err
	}
	server := &http.Server{Handler: handler, ReadHeaderTimeout: time.Minute}
	r.background.Go(func() { _ = server.Serve(listener) })
	r.closers = append(r.closers, func() { _ = server.Close() })
	return "http://" + listener.Addr().String(), nil
}

func (r *Rig) fireSchedules() error {
	event, err := os.ReadFile(filepath.Join(r.config.Root, "events/tick.json"))
	if err != nil {
		return err
	}
	for _, schedule := range r.Stack.Schedules {
		var minutes int
		if _, err := fmt.Sscanf(schedule.Rule, "rate(%d minute", &minutes); err != nil {
			return fmt.Errorf("the rig cannot fire %s", schedule.Rule)
		}
		r.background.Go(func() {
			for {
				select {
				case <-r.ctx.Done():
					return
				case <-time.After(cmp.Or(r.config.Tick, time.Duration(minutes)*time.Minute)):
					r.Invoke(schedule.Function, event)
				}
			}
		})
	}
	return nil
}
