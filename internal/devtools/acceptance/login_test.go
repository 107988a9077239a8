package acceptance_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"assay/internal/devtools/acceptance/harness"
	"assay/internal/domain/account"
	"assay/internal/domain/scan"
	"assay/internal/platform/problem"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/transport/api/wire"
)

const notesDescription = `openapi: 3.0.3
info: {title: Notes, version: "1"}
paths:
  /notes:
    get:
      parameters: [{name: words, in: query, required: true, schema: {type: string}}]
      responses: {"200": {description: ok}}
  /staff:
    get:
      responses: {"200": {description: ok}}
`

// notesAPI links to nothing. /notes has a reflected XSS, and only root may read /staff.
func notesAPI(t *testing.T) string {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		user, loggedIn := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer issued-token-of-")
		switch {
		case r.URL.Path == "/session":
			var given struct{ User, Password string }
			if json.NewDecoder(r.Body).Decode(&given) != nil || given.Password != "password-of-"+given.User {
				w.WriteHeader(http.StatusUnauthorized)
				return
			}
			fmt.Fprintf(w, `{"token": "issued-token-of-%s"}`, given.User)
		case r.URL.Path != "/notes" && r.URL.Path != "/staff":
			http.NotFound(w, r)
		case !loggedIn:
			w.WriteHeader(http.StatusUnauthorized)
		case r.URL.Path == "/notes":
			fmt.Fprintf(w, "<html><p>%s</p> for issued-token-of-%s", r.FormValue("words"), user)
		case user != "root":
			w.WriteHeader(http.StatusForbidden)
		default:
			_, _ = io.WriteString(w, "[]")
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func jsonLogin(user, password string) spec.Authentication {
	return spec.Authentication{Type: spec.AuthJSON, LoginURL: "/session",
		Body: fmt.Appendf(nil, `{"user": %q, "password": %q}`, user, password)}
}

func TestADescribedAPIIsScannedAsSeveralUsers(t *testing.T) {
	t.Parallel()
	user := harness.Start(t).NewUser()
	content, _ := json.Marshal(notesDescription)
	request := scan.Request{
		Target: notesAPI(t), Type: spec.API, Mode: spec.Quick, Limits: spec.Limits{RequestsPerSecond: 5000},
		APIDescription: &spec.APIDescription{Content: content}, Authentication: new(jsonLogin("ann", "password-of-ann")),
		Identities: []spec.Identity{{Name: "boss", Role: "Admin", Authentication: jsonLogin("root", "password-of-root")}},
	}
	id := user.Scan(request)

	coverage := harness.Data[wire.Coverage](user.Get("/scans/" + id + "/coverage"))
	if !coverage.Complete || !slices.Equal(coverage.APIDescriptions, []outcome.Description{{Format: "OpenAPI 3.0", Operations: 2}}) ||
		!slices.Contains(coverage.Identities, outcome.IdentityCoverage{Name: "boss", Role: "admin", Login: outcome.LoginConfirmed, Logins: 1}) {
		t.Errorf("coverage: %+v", coverage)
	}
	endpoints := harness.Data[[]outcome.Endpoint](user.Get("/scans/" + id + "/endpoints"))
	if !slices.ContainsFunc(endpoints, func(e outcome.Endpoint) bool {
		return e.Path == "/staff" && slices.Equal(e.SeenBy, []string{"boss"})
	}) {
		t.Errorf("endpoints: %+v", endpoints)
	}
	findings := user.Findings(id)
	i := slices.IndexFunc(findings, func(f wire.FindingDetail) bool { return f.Check == "reflected-xss" })
	if i < 0 || !strings.Contains(findings[i].ProofOfConcept.CurlCommand, "$ASSAY_TARGET_TOKEN") {
		t.Fatalf("findings: %+v", findings)
	}
	for _, path := range []string{"/scans/" + id, "/scans/" + id + "/coverage", "/findings/" + findings[i].ID} {
		if body := user.Get(path).Body; bytes.Contains(body, []byte("password-of-")) || bytes.Contains(body, []byte("issued-token")) {
			t.Errorf("%s shows a secret: %s", path, body)
		}
	}

	request.APIDescription.Content = json.RawMessage(`"a shopping list"`)
	if status := user.Await(user.Start(request).ID, scan.Failed); !strings.Contains(fmt.Sprint(status), "api_description could not be used") {
		t.Errorf("a description that is none: %+v", status)
	}
	request.Authentication = new(jsonLogin("ann", "last year's"))
	if status := user.Await(user.Start(request).ID, scan.Failed); !strings.Contains(fmt.Sprint(status), "password") {
		t.Errorf("a wrong password: %+v", status)
	}
}

func TestLoginsAndDescriptionsElsewhereNeedPermission(t *testing.T) {
	t.Parallel()
	site, elsewhere := notesAPI(t), notesAPI(t)
	user := harness.Start(t).NewUserOn(account.Starter, unhurried, strings.TrimPrefix(site, "http://"))
	for _, request := range []scan.Request{
		{APIDescription: &spec.APIDescription{URL: elsewhere + "/openapi.json"}},
		{Authentication: &spec.Authentication{Type: spec.AuthForm, Password: "secret", LoginURL: elsewhere + "/login"}},
		{Authentication: &spec.Authentication{Type: spec.AuthForm, Password: "secret", LoginOrigins: []string{elsewhere}}},
		{Identities: []spec.Identity{{Name: "bo",
			Authentication: spec.Authentication{Type: spec.AuthOAuth2, ClientID: "a", TokenURL: elsewhere}}}},
	} {
		request.Target = site
		user.Do("POST /scans", request).Refused(403, problem.TargetNotAuthorized, elsewhere)
	}
}
