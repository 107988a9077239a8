//go:build !race

package accuracy

import (
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"assay/internal/platform/porttest"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanner/auth/signin"
	"assay/internal/scanner/check/checktest"
	"assay/internal/scanner/gate/session"
	"assay/internal/scanner/proof"
)

// beyondCurl are the kinds of proof whose findings may say that one command cannot show them.
var beyondCurl = strings.Fields(`
	command-timing sql-timing sql-effort ssrf xxe-fetch xxe-open stored-xss csrf mass-assignment idor function-level-access
	dom-xss post-message script-redirect client-side-storage websocket-origin websocket-authentication
	jwt-signature jwt-weak-secret jwt-expiry unchecked-credential mfa-skipped mfa-code-reuse oauth-code-reuse reset-token-reuse
	account-enumeration session-fixation session-after-logout predictable-session login-cookie-flags`)

// described says, for the checks whose evidence describes a reply and quotes none of it, what curl must print and what it must not.
var described = map[string]struct{ has, lacks string }{
	"csp":                   {lacks: `script-src|default-src`},
	"hsts":                  {lacks: `Strict-Transport-Security`},
	"referrer-policy":       {has: `Referrer-Policy: unsafe-url`},
	"directory-listing":     {has: `<title>(listing directory|Index of)`},
	"exposed-secret":        {has: `sk_live_`},
	"verbose-error":         {has: `Traceback`},
	"graphql-introspection": {has: `"queryType"`},
	"https-protocol":        {has: `SSL connection using TLSv1(\.1)? `},
	"https-certificate":     {has: `expire date`},
	"login-bypass":          {has: `Set-Cookie: sid=|"token":`},
	"redirect-leak":         {has: `Coal, twelve sacks`},
	"oauth-client":          {has: `Location: .*client_id=`, lacks: `code_challenge|nonce`},
	"forced-browsing":       {has: `@office\.invalid`},
	"role-tampering":        {has: `^HTTP/1.1 200`},
}

// repeatWithCurl runs each finding's command in a shell, as its reader would.
func (b *bench) repeatWithCurl(findings []outcome.Finding) {
	b.t.Helper()
	if _, err := exec.LookPath("curl"); err != nil {
		b.t.Skip("curl is not installed, so curl commands cannot be run")
	}
	credentials := sync.OnceValue(b.logIn)
	for _, f := range findings {
		command, excused := f.Evidence.CurlCommand, strings.Contains(f.Description, proof.CurlCannotShow)
		cmd := exec.CommandContext(b.t.Context(), "sh", "-c", command)
		cmd.Dir = b.t.TempDir()
		cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "CURL_HOME=" + cmd.Dir}
		if !excused && strings.Contains(command, "$ASSAY_") {
			cmd.Env = append(cmd.Env, credentials()...)
		}
		output, _ := cmd.CombinedOutput() // A socket that stays open ends it with an error.
		switch {
		case excused && !slices.Contains(beyondCurl, f.Proof.Kind):
			b.t.Errorf("%+v needs no more than curl: %s", flawOf(f), f.Description)
		case !strings.Contains(string(output), "HTTP/1.1 "), !excused && !showsEvidence(string(output), f):
			b.t.Errorf("%+v: no %q from\n%s\n%s", flawOf(f), f.Evidence.Response.Evidence, command, output)
		}
	}
}

func showsEvidence(output string, f outcome.Finding) bool {
	reply := f.Evidence.Response
	if reply.Evidence == "" || (reply.Status != 0 && !strings.HasPrefix(output, "HTTP/1.1 "+strconv.Itoa(reply.Status))) {
		return false
	}
	matches := func(pattern string) bool { return regexp.MustCompile(pattern).MatchString(output) }
	if matches(strings.ReplaceAll(regexp.QuoteMeta(reply.Evidence), regexp.QuoteMeta(outcome.Redacted), ".+")) {
		return true
	}
	want, known := described[f.Check]
	return known && matches(want.has) && (want.lacks == "" || !matches(want.lacks))
}

// logIn gives the variables of a new session of the scan's own user.
func (b *bench) logIn() (variables []string) {
	cfg := b.cfg
	cfg.Target = strings.TrimSuffix(cfg.Target, "/")
	g := checktest.Open(b.t, cfg).Gate
	if auth := cfg.Authentication; auth != nil && auth.Type.LogsIn() {
		g = porttest.Must(signin.Try(b.t.Context(), g, *auth, b.cfg.Target, nil, signin.Variation{})).Gate
	}
	header := http.Header{}
	for _, p := range g.Session().Apply(porttest.Must(url.Parse(b.cfg.Target)), header, session.Full) {
		variables = append(variables, p.Variable+"="+strings.TrimPrefix(header.Get(p.Header), p.Prefix))
	}
	return variables
}
