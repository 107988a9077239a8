package cli_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"assay/internal/devtools/acceptance/harness"
	"assay/internal/devtools/slow"
)

// recorder is a service that notes what it is asked. It answers only the read that reports branding begins with.
type recorder struct {
	mu    sync.Mutex
	asked []string
}

func (r *recorder) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	body, _ := io.ReadAll(request.Body) // One that was cut short differs, as it should.
	r.mu.Lock()
	defer r.mu.Unlock()
	r.asked = append(r.asked, fmt.Sprint(request.Method, " ", request.URL, " ", string(body)))
	if request.Method == http.MethodGet && strings.HasSuffix(request.URL.Path, "/branding") {
		fmt.Fprint(w, `{"success": true, "data": {"company_name": "Acme"}}`)
		return
	}
	http.NotFound(w, request)
}

func (r *recorder) take() (asked []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	asked, r.asked = r.asked, nil
	return asked
}

var (
	helpCommand = regexp.MustCompile(`(?m)^  ([a-z][a-z-]*) `)
	helpUsage   = regexp.MustCompile(`(?m)^  assay[a-z -]*? ((?:[A-Z\[]|github).*)?\[flags\]`)
	helpFlag    = regexp.MustCompile(`(?m)^ {6}--([a-z-]+)( \S+)?.*?(?:\[\$(ASSAY_\w+)\].*)?$`)
)

// eachCommand calls visit with the name and the help of every command that holds no others.
func eachCommand(s shell, path []string, visit func(name, help string)) {
	help := s.run(append(slices.Clone(path), "--help")...).exits(0).stdout
	_, below, isGroup := strings.Cut(help, "Available Commands:")
	if !isGroup {
		visit(strings.Join(path, " "), help)
	}
	below, _, _ = strings.Cut(below, "\n\n")
	for _, match := range helpCommand.FindAllStringSubmatch(below, -1) {
		eachCommand(s, append(slices.Clone(path), match[1]), visit)
	}
}

func TestEveryFlagAndVariableOfAClientReachesTheServiceOrIsRefusedByName(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	service := &recorder{}
	server := httptest.NewServer(service)
	t.Cleanup(server.Close)
	s := remoteShell(t, harness.User{URL: server.URL + "/v1", Key: "key"})
	s.env["ASSAY_TRACKER_TOKEN"] = "token"

	noClients := []string{"admin", "completion", "demo", "help", "login", "mcp", "replay", "serve"}
	// These act on what the service answers, and have tests of their own.
	afterwards := []string{"--output", "scan --format", "scan --fail-on", "scan --allow-incomplete", "tickets create --wait"}
	samples := map[string]string{
		"config": writeFile(t, "assay.yaml", "mode: deep"), "token-file": writeFile(t, "token", "other"), "header": "A: b",
		"api-description": "https://shop.test/openapi.json", "until": "2099-01-01", "baseline": "scan_" + strings.Repeat("0", 26),
		"allow-target": "shop.test", "allow-egress": "shop.test", "format": "csv",
	}
	tried := 0
	eachCommand(s, nil, func(name, help string) {
		words := strings.Fields(name)
		if slices.Contains(noClients, words[0]) {
			return
		}
		for _, argument := range strings.Fields(helpUsage.FindStringSubmatch(help)[1]) {
			if argument == "APPLICATION" { // a name would be looked up first
				words = append(words, "app_"+strings.Repeat("0", 26))
			} else {
				words = append(words, "tgt_1")
			}
		}
		if name == "slack route" { // it needs one of its flags
			words = append(words, "--channel=first")
		}
		s.run(words...)
		plain := service.take()
		expectEffect := func(option string, r ran) {
			tried++
			asked := service.take()
			refused := r.code == 2 && strings.Contains(r.stderr, strings.TrimPrefix(option, "--")) ||
				strings.Contains(r.stderr, option+" does not apply")
			if !refused && (asked == nil || slices.Equal(asked, plain)) {
				t.Errorf("assay %s ignores %s: it asks %q, and says %q", name, option, asked, r.stderr)
			}
		}
		for _, match := range helpFlag.FindAllStringSubmatch(help, -1) {
			flag, value, variable := "--"+match[1], "7", match[3]
			if sample, special := samples[match[1]]; special {
				value = sample
			} else if match[2] == "" {
				value = "true"
			}
			if slices.Contains(afterwards, flag) || slices.Contains(afterwards, name+" "+flag) {
				continue
			}
			expectEffect(flag, s.run(append(slices.Clone(words), flag+"="+value)...))
			if variable != "" {
				s.env[variable] = value
				expectEffect(variable, s.run(words...))
				delete(s.env, variable)
			}
		}
	})
	if tried < 300 {
		t.Errorf("only %d options were found in the help", tried)
	}
}

func TestAnOptionThatWouldBeIgnoredIsRefused(t *testing.T) {
	t.Parallel()
	s, data := newShell(t), t.TempDir()
	s.run("admin", "allow-target", "--data", data).exits(0)
	const nowhere = "http://127.0.0.1:1"
	login := writeFile(t, "assay.yaml", "authentication: {type: bearer, token: secret}")
	for word, args := range map[string][]string{
		"--instructions":     {"scan", nowhere, "--instructions", "skip /a", "--instructions", "skip /b"},
		"--severity":         {"findings", "list", "scan_1", "--data", data, "--severity", "high", "--severity", "low"},
		"--allow-incomplete": {"scan", nowhere, "--dry-run", "--allow-incomplete"},
		"--refresh-baseline": {"scan", nowhere, "--refresh-baseline", "--baseline", "scan_" + strings.Repeat("0", 26)},
		"authentication":     {"scan", nowhere, "--type", "network", "--config", login},
		"--remove":           {"admin", "allow-target", "--data", data, "--remove"},
		"new-token":          {"trackers", "update", "trk_1", "--data", data, "--new-token", "--token-file", login},
		"schedule.day":       {"reports", "schedules", "create", "scan_1", "--data", data, "--frequency", "daily", "--day", "friday"},
		"baseline":           {"reports", "schedules", "update", "sch_1", "--data", data, "--config", writeFile(t, "b.yaml", "baseline: {}")},
	} {
		s.run(args...).exits(2, word)
	}
	s.env["ASSAY_API_KEY"] = "key"
	s.run("scan", nowhere).exits(2, "ASSAY_API_KEY")
}

func TestAReplayObeysItsSettingsOrRefusesThem(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	s := newShell(t)
	file := baselineFile(t, harness.NewLeakySite(t, leaksA))
	replay := func(config string, more ...string) ran {
		return s.run(append([]string{"replay", file, "--config", writeFile(t, "assay.yaml", config)}, more...)...)
	}
	replay("{application: shop, name: Nightly, project: books}").exits(3, "Nightly", "books")
	replay("application: bank").exits(2, "application")
	replay("webhooks: [{url: 'http://127.0.0.1:1'}]").exits(3, "Only scans use webhooks")
	replay("api_description: {url: /openapi.json}").exits(3, "Only scans use api_description")
	replay("baseline: {scan_id: scan_1}").exits(3, "Only scans use baseline")
	replay("", "--data", t.TempDir()).exits(2, "not an Assay data folder")
	s.env["ASSAY_INSTRUCTIONS"] = "Do not test /a"
	replay("").exits(4, "inconclusive")
}
