package proof

import (
	"net/http"
	"strings"
	"testing"

	"assay/internal/scanner/check"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/redact"
)

func TestAControlKeepsWhatStandsInTheEvidencesPlace(t *testing.T) {
	answered := func(body string) check.Exchange {
		return check.Exchange{
			Request: endpoint.Request{Method: http.MethodGet, URL: "http://shop.test/"},
			Reply:   &endpoint.Response{Status: http.StatusOK, Header: http.Header{}, Body: []byte(body)},
		}
	}
	page := func(text string) string {
		return "<h1>Shop</h1><p>You asked for tea</p><p>You asked for " + text + "</p><p>Ann Lee</p>"
	}
	for name, each := range map[string]struct {
		probe, evidence, control string
		excerpt                  check.Excerpt
		want                     string
	}{
		"markup":          {page("<svg onload=x>"), "<svg onload=x>", page("plain"), check.AroundEvidence, "…<p>You asked for plain</p>…"},
		"a value":         {page("root:x:0:0"), "root:x:0:0", page("no such file"), check.EvidenceOnly, "…no such file…"},
		"a secret":        {page("root:x:0:0"), "root:x:0:0", page("hunter2hunter2"), check.EvidenceOnly, "…[REDACTED]…"},
		"another page":    {"syntax error near x", "syntax error", "<html><h1>Tea</h1><p>Ann Lee", check.EvidenceOnly, "<html><h1>Tea…"},
		"JSON":            {`{"total": 1787569}`, "1787569", `{"total": "1337x1337"}`, check.EvidenceOnly, `…"1337x1337"}`},
		"a long record":   {"uid=0", "uid=0", strings.Repeat("a ", 999), check.EvidenceOnly, strings.Repeat("a ", margin/2) + "…"},
		"an empty reply":  {"uid=0", "uid=0", "", check.EvidenceOnly, ""},
		"no body is kept": {page("uid=0"), "uid=0", page("plain"), check.NoBody, ""},
	} {
		control := answered(each.control)
		attempt := check.Attempt{Probe: answered(each.probe), Control: &control, Evidence: each.evidence, Excerpt: each.excerpt}
		if got := (recorder{redact.New("hunter2hunter2")}).evidence(attempt).Control.Response.Body; got != each.want {
			t.Errorf("%s: the control has %q, want %q", name, got, each.want)
		}
	}
}
