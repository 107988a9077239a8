// Package mcp offers scans and findings to a coding agent, as tools of the Model Context Protocol.
// It is a client of the API, so it has its key's permissions and no others.
package mcp

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"assay/internal/domain/scan"
	"assay/internal/platform"
	"assay/internal/platform/problem"
	"assay/internal/transport/client"
)

//go:embed instructions.txt
var instructions string

type server struct {
	client   client.Client
	settings Settings
	// lifetime ends the calls that still wait, which the SDK would let finish.
	lifetime context.Context

	mu sync.Mutex
	// started holds the ids of the scans that this server started.
	started []string
}

// Serve answers one client until its input or ctx ends. It then cancels the scans that it started, and waits while they clean up.
func Serve(ctx context.Context, api *client.Client, settings Settings, in io.ReadCloser, out io.Writer) error {
	s := &server{client: *api, settings: settings, lifetime: ctx}
	tools := sdk.NewServer(&sdk.Implementation{Name: "assay", Version: platform.Version},
		&sdk.ServerOptions{Instructions: instructions, Capabilities: &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}}})

	reads := &sdk.ToolAnnotations{ReadOnlyHint: true, IdempotentHint: true}
	sends := &sdk.ToolAnnotations{DestructiveHint: new(settings.liftsWritePolicy())}
	addTool(s, tools, "start_scan", sends, "Start a security scan, and return at once. "+settings.describeTarget(), call.startScan)
	addTool(s, tools, "get_scan", reads, "Wait for a scan to end, and give its progress, counts and warnings.", call.getScan)
	addTool(s, tools, "cancel_scan", &sdk.ToolAnnotations{DestructiveHint: new(false), IdempotentHint: true},
		"Cancel a scan that start_scan started. Its findings so far are kept.", call.cancelScan)
	addTool(s, tools, "list_findings", reads, "List a scan's findings, or the flaws that are open now, the gravest first.", call.listFindings)
	addTool(s, tools, "get_finding", reads, "Read a finding's proof, and the advice on mending it.", call.getFinding)
	addTool(s, tools, "retest_finding", sends,
		"Replay a finding's proof against the running application, to see whether a fix works.", call.retestFinding)
	addTool(s, tools, "get_coverage", reads, "Read what a scan tested, what it did not, and why.", call.getCoverage)

	err := tools.Run(ctx, &sdk.IOTransport{Reader: in, Writer: unclosed{out}})
	if ctx.Err() != nil || errors.Is(err, io.EOF) {
		err = nil
	}
	return errors.Join(err, s.newCall(context.WithoutCancel(ctx), nil).endScans())
}

type unclosed struct{ io.Writer }

func (unclosed) Close() error { return nil }

// call is one use of a tool. Calls run side by side, so each has its own client.
type call struct {
	*server
	ctx     context.Context
	api     *client.Client
	request *sdk.CallToolRequest
}

func (s *server) newCall(ctx context.Context, request *sdk.CallToolRequest) call {
	return call{server: s, ctx: ctx, api: new(s.client), request: request}
}

// addTool derives the tool's schemas from its types. The SDK refuses an argument that In lacks.
func addTool[In, Out any](s *server, to *sdk.Server, name string, hints *sdk.ToolAnnotations, description string,
	handle func(call, In) (Out, error)) {
	tool := &sdk.Tool{Name: name, Description: description + " " + untrustedNotice, Annotations: hints}
	sdk.AddTool(to, tool, func(ctx context.Context, request *sdk.CallToolRequest, in In) (*sdk.CallToolResult, Out, error) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(s.lifetime, cancel)()
		out, err := handle(s.newCall(ctx, request), in)
		if err != nil {
			return nil, out, explain(err)
		}
		var text bytes.Buffer
		encoder := json.NewEncoder(&text)
		encoder.SetEscapeHTML(false) // the SDK's own text would make markup hard to read
		err = encoder.Encode(out)
		return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: text.String()}}}, out, err
	})
}

// explain names a refusal's code. Only that of a target that could not be reached may quote the target.
func explain(err error) error {
	refusal, ok := errors.AsType[*problem.Error](err)
	switch {
	case !ok:
		return err
	case refusal.Code == problem.InvalidTarget:
		return fmt.Errorf(`%s: {"untrusted": %q}`, refusal.Code, line(refusal.Message))
	}
	return fmt.Errorf("%s: %s", refusal.Code, prose(refusal.Message))
}

func get[Data any](c call, path string) (Data, error) {
	return client.Call[Data](c.ctx, c.api, http.MethodGet, path, nil)
}

// recordPath refuses what is no id, since it could name another route.
func recordPath(collection, field, prefix, id string) (string, error) {
	if !strings.HasPrefix(id, prefix) {
		return "", problem.Invalid(field, "%s must be an id that begins with %s", field, prefix)
	}
	return collection + url.PathEscape(id), nil
}

func scanPath(id string) (string, error) {
	return recordPath("/scans/", "scan_id", scan.IDPrefix+"_", id)
}

func findingPath(id string) (string, error) {
	return recordPath("/findings/", "finding_id", "fnd_", id)
}

// longestWait stays under the minute after which many clients give a call up.
const longestWait = 45 * time.Second

// poll asks until it is done, or patience has run out.
func (c call) poll(patience time.Duration, ask func() (done bool, _ error)) error {
	for deadline := time.Now().Add(patience); ; {
		if done, err := ask(); done || err != nil || time.Until(deadline) <= 0 {
			return err
		}
		select {
		case <-c.ctx.Done():
			return c.ctx.Err()
		case <-time.After(min(c.api.PollInterval(), time.Until(deadline))):
		}
	}
}
