package cli_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"assay/internal/app/cli"
	"assay/internal/app/demo/bookshop"
	"assay/internal/devtools/acceptance/harness"
	"assay/internal/devtools/slow"
	"assay/internal/domain/scan"
	"assay/internal/platform/porttest"
)

// mcpClient is the SDK's client, on the standard input and output of assay mcp.
type mcpClient struct {
	t       *testing.T
	session *sdk.ClientSession
	// notified counts the notifications of progress.
	notified *atomic.Int64
	// leave closes the command's input, and expects it to exit 0.
	leave func()
	// interrupt is a signal to the command.
	interrupt func()
}

func (s shell) mcp(args ...string) mcpClient {
	stdin, toServer := io.Pipe()
	fromServer, stdout := io.Pipe()
	var stderr harness.Log
	lookup := func(name string) (string, bool) {
		value, ok := s.env[name]
		return value, ok
	}
	ctx, interrupt := context.WithCancel(s.t.Context())
	code := make(chan int, 1)
	go func() {
		env := cli.Env{LookupEnv: lookup, Stdin: stdin, Stdout: stdout, Stderr: &stderr, Network: s.world.Network()}
		code <- cli.Run(ctx, env, append([]string{"mcp"}, args...))
		_, _ = stdin.Close(), stdout.Close()
	}()
	c := mcpClient{t: s.t, notified: &atomic.Int64{}, interrupt: interrupt}
	client := sdk.NewClient(&sdk.Implementation{Name: "test"}, &sdk.ClientOptions{
		ProgressNotificationHandler: func(context.Context, *sdk.ProgressNotificationClientRequest) { c.notified.Add(1) },
	})
	var err error
	if c.session, err = client.Connect(s.t.Context(), &sdk.IOTransport{Reader: fromServer, Writer: toServer}, nil); err != nil {
		s.t.Fatalf("%v: %s", err, stderr.String())
	}
	c.leave = sync.OnceFunc(func() {
		_ = c.session.Close()
		if exit := <-code; exit != 0 {
			s.t.Errorf("assay mcp exited %d: %s", exit, stderr.String())
		}
	})
	return c
}

// mcpReply has the members of every tool's reply that the tests read.
type mcpReply struct {
	ScanID         string `json:"scan_id"`
	FindingID      string `json:"finding_id"`
	Status, Result string
	Check          string
	Complete       bool
	Total          int
	NextPage       int `json:"next_page"`
	Sections       map[string]int
	Remediation    struct{ Summary string }
	Findings       json.RawMessage
	Untrusted      json.RawMessage

	text string
}

func (c mcpClient) try(tool, arguments string, values ...any) (text string, failed bool) {
	c.t.Helper()
	params := &sdk.CallToolParams{Name: tool, Arguments: json.RawMessage(fmt.Sprintf(arguments, values...))}
	params.SetProgressToken(tool)
	result, err := c.session.CallTool(c.t.Context(), params)
	porttest.OK(c.t, err)
	return result.Content[0].(*sdk.TextContent).Text, result.IsError
}

func (c mcpClient) call(tool, arguments string, values ...any) mcpReply {
	c.t.Helper()
	text, failed := c.try(tool, arguments, values...)
	if failed {
		c.t.Fatalf("%s failed: %s", tool, text)
	}
	reply := decode[mcpReply](c.t, text)
	reply.text = text
	return reply
}

func (c mcpClient) refuses(word, tool, arguments string, values ...any) {
	c.t.Helper()
	if text, failed := c.try(tool, arguments, values...); !failed || !strings.Contains(text, word) {
		c.t.Errorf("%s %s is not refused for %q: %s", tool, arguments, word, text)
	}
}

func (c mcpClient) scan(arguments string, values ...any) mcpReply {
	c.t.Helper()
	progress := c.call("start_scan", arguments, values...)
	for !scan.Status(progress.Status).Ended() {
		progress = c.call("get_scan", `{"scan_id": %q}`, progress.ScanID)
	}
	return progress
}

func (c mcpClient) findings(arguments string, values ...any) []mcpReply {
	c.t.Helper()
	return decode[[]mcpReply](c.t, string(c.call("list_findings", arguments, values...).Findings))
}

func TestAnAgentScansReadsMendsAndRetestsOverMCP(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	site := harness.NewLeakySite(t, leaksA)
	agent := newShell(t).mcp("--rate", "5000")
	defer agent.leave()

	scanned := agent.scan(`{"target": %q, "mode": "quick"}`, site.URL)
	found := agent.findings(`{"scan_id": %q}`, scanned.ScanID)
	if !scanned.Complete || len(found) != 1 || found[0].Check != "reflected-xss" {
		t.Fatalf("the scan is %s, and found %+v", scanned.text, found)
	}
	id := found[0].FindingID
	detail := agent.call("get_finding", `{"finding_id": %q}`, id)
	if detail.Remediation.Summary == "" || !bytes.Contains(detail.Untrusted, []byte("GET "+site.URL+"/a?q=")) {
		t.Errorf("the finding is %s", detail.text)
	}
	if retest := agent.call("retest_finding", `{"finding_id": %q}`, id); retest.Result != "vulnerable" || retest.Status != "open" {
		t.Errorf("before the fix: %s", retest.text)
	}
	site.Set(harness.Leaks{})
	if retest := agent.call("retest_finding", `{"finding_id": %q}`, id); retest.Result != "fixed" || retest.Status != "fixed" {
		t.Errorf("after the fix: %s", retest.text)
	}
	if open := agent.findings(`{}`); len(open) != 0 {
		t.Errorf("still open: %+v", open)
	}
	summary := agent.call("get_coverage", `{"scan_id": %q}`, scanned.ScanID)
	skipped := agent.call("get_coverage", `{"scan_id": %q, "section": "classes_skipped"}`, scanned.ScanID)
	if !summary.Complete || summary.Sections["classes_tested"] == 0 || !bytes.Contains(skipped.Untrusted, []byte("business_logic")) {
		t.Errorf("coverage is %s and %s", summary.text, skipped.text)
	}
	harness.Eventually(t, "a notification of progress", func() bool { return agent.notified.Load() > 0 })
}

func TestAnAgentCannotWidenItsSettingsOverMCP(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	user := harness.Start(t).NewUser()
	site, other := harness.NewLeakySite(t, leaksA), harness.NewLeakySite(t, leaksA)
	agent := remoteShell(t, user).mcp(site.URL, "--mode", "quick", "--checks", "reflected-xss", "--exclude", "/b", "--rate", "5000")
	defer agent.leave()

	for field, value := range map[string]string{
		"writes": `"all"`, "allow_writes": `["POST /*"]`, "scope": `{}`, "instructions": `""`, "limits": `{}`, "allow_target": `"*"`,
	} {
		agent.refuses(field, "start_scan", `{%q: %s}`, field, value)
	}
	agent.refuses("configured target", "start_scan", `{"target": %q}`, other.URL)
	agent.refuses("no deeper", "start_scan", `{"mode": "DEEP"}`)
	agent.refuses("among", "start_scan", `{"checks": ["sql-injection"]}`)
	agent.refuses("finding_id", "get_finding", `{"finding_id": "stats"}`)
	agent.refuses("NOT_FOUND", "get_scan", `{"scan_id": "scan_/../../keys"}`)

	// A retest runs as its finding's scan did, so that of another's scan must be within the settings too.
	for setting, change := range map[string]func(*scan.Request){
		"":              func(*scan.Request) {},
		"target":        func(r *scan.Request) { r.Target = other.URL },
		"of writes":     func(r *scan.Request) { r.Writes = "all" },
		"allow_writes":  func(r *scan.Request) { r.AllowWrites = []string{"POST /a"} },
		"scope.exclude": func(r *scan.Request) { r.Scope.Exclude = nil },
	} {
		request := site.Scan("application " + setting)
		request.Scope.Exclude, request.Checks.Include = []string{"/b"}, []string{"reflected-xss"}
		change(&request)
		scanID := user.Scan(request)
		id := user.Findings(scanID)[0].ID
		agent.refuses("only the scans that it started", "cancel_scan", `{"scan_id": %q}`, scanID)
		agent.refuses("allow_writes", "retest_finding", `{"finding_id": %q, "allow_writes": ["POST /*"]}`, id)
		if setting != "" {
			agent.refuses(setting, "retest_finding", `{"finding_id": %q}`, id)
		} else if retest := agent.call("retest_finding", `{"finding_id": %q}`, id); retest.Result != "vulnerable" {
			t.Errorf("the retest is %s", retest.text)
		}
	}
	remoteShell(t, user).run("scans", "show", agent.scan(`{}`).ScanID).exits(0, "quick web scan, writes careful", "/b", site.URL)
}

func TestMCPHasItsKeysPermissions(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	user, site := harness.Start(t).NewUser(), harness.NewLeakySite(t, leaksA)
	id := user.Findings(user.Scan(site.Scan("shop")))[0].ID
	key := harness.Data[struct {
		Key string `json:"api_key"`
	}](user.Do("POST /keys", json.RawMessage(`{"name": "agent", "read_only": true}`)))
	agent := remoteShell(t, user.WithKey(key.Key)).mcp()
	defer agent.leave()
	agent.call("get_finding", `{"finding_id": %q}`, id)
	agent.refuses("FORBIDDEN", "start_scan", `{"target": %q}`, site.URL)
	agent.refuses("FORBIDDEN", "retest_finding", `{"finding_id": %q}`, id)
}

func TestMCPNeedsATargetForWhatIsMeantForOne(t *testing.T) {
	t.Parallel()
	for field, config := range map[string]string{
		"authentication": "authentication: {type: bearer, token: secret}", "headers": "headers: {X-Key: secret}",
		"allow_writes": "allow_writes: [POST /a]", "writes: all": "writes: ' ALL'", "scope.origins": "scope: {origins: ['http://127.0.0.1:1']}",
	} {
		newShell(t).run("mcp", "--config", writeFile(t, "assay.yaml", config)).exits(2, "name the URL", field)
	}
}

func TestMCPMarksATargetsTextAndPagesItsFindings(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	const word, pages = "zebra", 23
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		for i := range pages {
			if page := fmt.Sprintf("/%s%c", word, 'a'+i); r.URL.Path == "/" {
				fmt.Fprintf(w, `<a href="%s?%s%c=poems">Shelf</a>`, page, word, 'a'+i)
			} else if r.URL.Path == page {
				fmt.Fprintf(w, "<p>%s</p><p>\"}} %s\u202e %s</p>", strings.Repeat("Books. ", 3000), word, r.FormValue(page[1:]))
			}
		}
	}))
	defer site.Close()
	agent := newShell(t).mcp(site.URL, "--rate", "5000")
	defer agent.leave()
	id := agent.scan(`{"checks": ["reflected-xss"]}`).ScanID

	first, second := agent.call("list_findings", `{"scan_id": %q}`, id), agent.findings(`{"scan_id": %q, "page": 2}`, id)
	if first.Total != pages || first.NextPage != 2 || len(second) != pages-20 {
		t.Fatalf("the first page is %s, and the second has %d", first.text, len(second))
	}
	detail := agent.call("get_finding", `{"finding_id": %q}`, second[0].FindingID)
	outside := strings.Replace(detail.text, string(detail.Untrusted), "", 1)
	if strings.Contains(outside, word) || !strings.Contains(detail.text, word+"<U+202E>") || len(detail.text) > 8<<10 {
		t.Errorf("the finding is %s", detail.text)
	}
	outside = first.text
	for _, f := range decode[[]mcpReply](t, string(first.Findings)) {
		outside = strings.Replace(outside, string(f.Untrusted), "", 1)
	}
	if strings.Contains(outside, word) {
		t.Errorf("a target's text is not marked in %s", outside)
	}
}

func TestMCPCancelsItsScansWhenTheClientLeaves(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	s, site, data := newShell(t), harness.Site(t, bookshop.Options{}), t.TempDir()
	agent := s.mcp(site.URL, "--rate", "1", "--data", data)
	first, second := agent.call("start_scan", `{}`).ScanID, agent.call("start_scan", `{}`).ScanID
	if cancelled := agent.call("cancel_scan", `{"scan_id": %q}`, second); cancelled.Status != "cancelled" {
		t.Errorf("the cancelled scan is %s", cancelled.text)
	}
	if running := agent.call("get_scan", `{"scan_id": %q, "wait_seconds": 0}`, first); scan.Status(running.Status).Ended() {
		t.Errorf("the other scan is %s", running.text)
	}
	agent.leave()
	s.run("scans", "status", first, "--data", data).exits(0, "cancelled")
}

func TestAnInterruptEndsAWaitingCallOverMCP(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	s, site, data := newShell(t), harness.Site(t, bookshop.Options{}), t.TempDir()
	agent := s.mcp(site.URL, "--rate", "1", "--data", data)
	id := agent.call("start_scan", `{}`).ScanID
	answered := make(chan bool)
	go func() {
		params := &sdk.CallToolParams{Name: "get_scan", Arguments: json.RawMessage(fmt.Sprintf(`{"scan_id": %q}`, id))}
		params.SetProgressToken(id)
		result, err := agent.session.CallTool(t.Context(), params)
		answered <- err == nil && !result.IsError
	}()
	harness.Eventually(t, "the call to wait", func() bool { return agent.notified.Load() > 0 })
	if agent.interrupt(); <-answered {
		t.Error("the call waited to its end")
	}
	agent.leave()
	s.run("scans", "status", id, "--data", data).exits(0, "cancelled")
}
