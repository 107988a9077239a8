package acceptance_test

import (
	"net/http/httptest"
	"strings"
	"testing"

	"assay/internal/app/demo/bookshop"
	"assay/internal/devtools/acceptance/harness"
	"assay/internal/domain/account"
	"assay/internal/platform/problem"
	"assay/internal/transport/api/wire"
)

func TestBadScanRequestsAreRefusedByName(t *testing.T) {
	t.Parallel()
	site, gone := harness.Site(t, bookshop.Options{}), httptest.NewServer(nil)
	gone.Close()
	hostOf := func(url string) string { return strings.TrimPrefix(url, "http://") }
	user := harness.Start(t).NewUserOn(account.Starter, unhurried, hostOf(site.URL), hostOf(gone.URL))
	audited := user.Get("/audit").Pagination.Total
	with := func(members string) string { return `{"target": "` + site.URL + `", ` + members + `}` }

	for body, words := range map[string][]string{
		``:                                  {"target", "required"},
		`{"target": `:                       {"body", "JSON"},
		`{"target": "a"} {}`:                {"body", "JSON"},
		`["a"]`:                             {"body", "object"},
		`{"target": 7}`:                     {"target", "string"},
		"{\"target\": \"caf\xe9\"}":         {"UTF-8"},
		with(`"scope": {"exlude": ["/a"]}`): {"scope.exlude", "unknown", "exclude"},
		with(`"scope": {"exclude": "/a"}`):  {"scope.exclude", "array"},
		with(`"scope": {"exclude": [""]}`):  {"scope.exclude[0]"},
		with(`"scope": {"exclude": ["/admin,/billing"]}`):                                      {"scope.exclude[0]", "several"},
		with(`"scope": {"exclude": ["/admin *.pdf"]}`):                                         {"several"},
		with(`"headers": {"x-assay-scan": "other"}`):                                           {"headers", "set by the scanner"},
		with(`"scope": {}, "scope": {}`):                                                       {"scope", "more than once"},
		with(`"Scope": {}`):                                                                    {"Scope", "unknown"},
		with(`"mode": "fast"`):                                                                 {"mode", "fast", "quick, standard, deep"},
		with(`"type": "mobile"`):                                                               {"type", "mobile"},
		with(`"writes": "some"`):                                                               {"writes"},
		with(`"name": "a\u001b[2J"`):                                                           {"name", "control"},
		with(`"limits": {"max_requests": -1}`):                                                 {"limits.max_requests"},
		with(`"limits": {"max_requests": 1.5}`):                                                {"limits.max_requests", "whole number"},
		with(`"limits": {"requests_per_second": 10001}`):                                       {"limits.requests_per_second"},
		with(`"authentication": {"type": "magic"}`):                                            {"authentication.type", "bearer"},
		with(`"authentication": {"type": "form", "username": "ann"}`):                          {"authentication.password", "required"},
		with(`"authentication": {"type": "form", "password": "x", "totp_secret": "123456"}`):   {"authentication.totp_secret", "base32"},
		with(`"authentication": {"type": "form", "password": "x", "login_url": "mailto:ann"}`): {"authentication.login_url", "http"},
		with(`"authentication": {"type": "form", "password": "x", "login_origins": ["https://id.test/a"]}`): {"authentication.login_origins[0]",
			"scheme"},
		with(`"authentication": {"type": "json", "login_url": "/in", "body": [1]}`): {"authentication.body",
			"object"},
		with(`"authentication": {"type": "oauth2", "client_id": "x"}`): {"authentication.token_url",
			"required"},
		with(`"identities": [{"name": "Primary", "authentication": {"type": "bearer", "token": "x"}}]`): {"identities[0].name",
			"differ"},
		with(`"identities": [{"name": "bo", "role": "ki\nng", "authentication": {"type": "bearer", "token": "x"}}]`): {"identities[0].role",
			"control character"},
		with(`"identities": [{"name": "bo", "authentication": {"type": "bearer"}}]`): {"identities[0].authentication.token", "required"},
		with(`"api_description": {}`):                                        {"api_description", "url or content"},
		with(`"authentication": {"type": "bearer"}`):                         {"authentication.token", "required"},
		with(`"authentication": {"type": "cookie", "token": "x"}`):           {"authentication.token", "value"},
		with(`"authentication": {"type": "bearer", "token": "a\nb"}`):        {"authentication.token", "line break"},
		with(`"headers": {"Host": "other.test"}`):                            {"headers", "Host"},
		with(`"tls": {"ca_pem": "words"}`):                                   {"tls.ca_pem"},
		with(`"scope": {"origins": ["` + site.URL + `/a"]}`):                 {"scope.origins[0]"},
		with(`"name": ` + strings.Repeat("[", 65) + strings.Repeat("]", 65)): {"64"},
	} {
		user.Do("POST /scans", body).Refused(400, problem.Validation, words...)
	}
	for target, word := range map[string]string{
		"ftp://127.0.0.1": "http", "http://": "host", "http://127.0.0.1:99999": "port", "not a url": "URL", "http://2130706433": "IPv4",
		"http://ann:hunter2@127.0.0.1": "credentials", gone.URL: gone.URL,
	} {
		reply := user.Do("POST /scans", `{"target": "`+target+`"}`)
		if reply.Refused(400, problem.InvalidTarget, word); strings.Contains(string(reply.Body), "hunter2") {
			t.Errorf("the refusal repeats a password: %s", reply.Body)
		}
	}
	user.Do("POST /scans", `{"target": "http://127.0.0.1:1"}`).Refused(403, problem.TargetNotAuthorized, "--allow-target 127.0.0.1:1")
	user.Do("POST /scans", with(`"scope": {"origins": ["http://127.0.0.1:1"]}`)).Refused(403, problem.TargetNotAuthorized, "scope.origins[0]")
	user.Do("POST /scans", with(`"instructions": "`+strings.Repeat("x", 32<<10+1)+`"`)).Refused(413, problem.PayloadTooLarge, "instructions")
	user.Do("POST /scans", with(`"name": "`+strings.Repeat("x", 4<<20)+`"`)).Refused(413, problem.PayloadTooLarge, "body")
	user.Do("POST /targets", `{"host": "`+strings.Repeat("x", 256<<10)+`"}`).Refused(413, problem.PayloadTooLarge, "256")
	user.Get("/findings").Refused(400, problem.Validation, "scan_id")

	if scans, entries := user.Get("/scans").Pagination.Total, user.Get("/audit").Pagination.Total; scans != 0 ||
		entries != audited || len(site.Requests()) != 0 {
		t.Errorf("refusals left %d scans and %d audit entries, and sent %d requests", scans, entries-audited, len(site.Requests()))
	}
}

func TestRequestsAsPeopleSendThem(t *testing.T) {
	t.Parallel()
	user, site := harness.Start(t).NewUser(), harness.Site(t, bookshop.Options{})
	body := "\ufeff" + `{"target": " ` + strings.TrimPrefix(site.URL, "http://") + ` ", "mode": " Deep ", "type": "WEB", "name": null,
		"limits": {"requests_per_second": 1}}`
	created := harness.Data[wire.Scan](user.Do("POST /scans", body, "Content-Type", "application/x-www-form-urlencoded",
		"Authorization", "bearer  "+user.Key))
	defer user.Cancel(created.ID)
	if created.Target != site.URL || created.Mode != "deep" || created.Type != "web" || created.Writes != "careful" {
		t.Errorf("created %+v", created)
	}
}
