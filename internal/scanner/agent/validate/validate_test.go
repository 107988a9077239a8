package validate

import (
	"encoding/json"
	"strings"
	"testing"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/endpoint/placeholder"
)

func build(t *testing.T, written string) (endpoint.Template, error) {
	t.Helper()
	var request Request
	if err := json.Unmarshal([]byte(written), &request); err != nil {
		t.Fatal(err)
	}
	return request.Template("http://shop.test/", nil)
}

func TestOnlyWhatAUserCouldTypeIsLetThrough(t *testing.T) {
	for written, refusal := range map[string]string{
		`{"url":"/search?q=green+tea&next=/cart"}`: "",
		`{"method":"post","url":"/orders","json":{"quantity":-3,"city":"Zürich","mail":"{{fresh}}@example.invalid"}}`: "",
		`{"method":"POST","url":"/orders","form":{"name":"O'Brien","quantity":2}}`:                                    "",
		`{"method":"POST","url":"/graphql","json":{"query":"query { order(note: \"tea\") { id } }"}}`:                 "",
		`{"method":"POST","url":"/graphql","json":{"query":"query { order(note: \"';drop\") { id } }"}}`:              "not plain text",
		`{"url":"/search?q=a&q=%27%3Bdrop"}`:                                                                 "not plain text",
		`{"url":"/search?id=1+or+1"}`:                                                                        "not plain text",
		`{"url":"/files/%2e%2e/secret"}`:                                                                     "not plain text",
		`{"url":"/run/$(reboot)"}`:                                                                           "not plain text",
		`{"method":"POST","url":"/a","json":{"a":"x","a":"<script>"}}`:                                       "not plain text",
		`{"method":"POST","url":"/a","json":{"user":{"$ne":1}}}`:                                             "not an ordinary one",
		`{"method":"PATCH","url":"/me","json":{"user":{"isAdmin":true}}}`:                                    "rights",
		`{"method":"POST","url":"/a","form":{"to":"someone@customer.example"}}`:                              "another host",
		`{"method":"POST","url":"/a","form":{"image":"http://10.0.0.1/"}}`:                                   "another host",
		`{"method":"POST","url":"/a","form":{"image":"http://a.invalid@b.test"}}`:                            "another host",
		`{"method":"POST","url":"/a","form":{"host":"intranet"}}`:                                            "another host",
		`{"method":"POST","url":"/a","json":{"query":"{ a } ' OR 1=1; DROP TABLE t"}}`:                       "not plain text",
		`{"method":"POST","url":"/a","json":{"query":"{ a } # '; DROP TABLE t"}}`:                            "not plain text",
		`{"method":"POST","url":"/a","json":{"query":"mutation { updateUser(id: 1, role: ADMIN) { id } }"}}`: "rights",
		`{"method":"POST","url":"/a","json":{"userRole":"admin"}}`:                                           "rights",
		`{"method":"POST","url":"/a","json":{"role_id":1}}`:                                                  "rights",
		`{"method":"POST","url":"/a","json":{"avatar":"files.example/x.png"}}`:                               "another host",
		`{"method":"TRACE","url":"/"}`:                                                                       "method must be",
		`{"url":"file:///etc/passwd"}`:                                                                       "url must be",
		`{"url":"/","json":{"a":1}}`:                                                                         "has no body",
		`{"method":"POST","url":"/a","form":{"csrf":"{{token}}"}}`:                                           "needs form_page",
	} {
		template, err := build(t, written)
		if err == nil {
			err = Values(template, []string{"O'Brien"})
		}
		if (err == nil) != (refusal == "") || (err != nil && !strings.Contains(err.Error(), refusal)) {
			t.Errorf("%s gave %v, want %q", written, err, refusal)
		}
	}
}

func TestPlaceholdersAreFilledWhereTheyBelong(t *testing.T) {
	data := []spec.Datum{{Name: "PIN", Value: `9"8&7`, Secret: true}}
	values := map[string]placeholder.Value{"order": {Text: "7", Number: true}, placeholder.Fresh: {Text: "assay01"}}
	template, err := build(t,
		`{"method":"POST","url":"/orders/{{order}}","json":{"order":"{{order}}","pin":"{{secret_pin}}","note":"Leave it"}}`)
	if err != nil {
		t.Fatal(err)
	}
	filled, err := placeholder.Fill(Marked(template, nil), values, data)
	if want := `{"order":7,"pin":"9\"8&7","note":"Leave it assay01"}`; err != nil || filled.Body != want ||
		filled.URL != "http://shop.test/orders/7" || filled.Route != "/orders/{id}" {
		t.Errorf("got %+v, %v", filled, err)
	}
	if MayLogIn(template) || CanBeProbed(template) {
		t.Error("a request with the user's PIN is no guess, and must not be stored for probing")
	}
	for _, body := range []string{`{"note":"{{secret_pin}}"}`, `{"pin":"x{{secret_pin}}"}`, `{"a":"{{unknown}}"}`} {
		template, _ := build(t, `{"method":"POST","url":"/a","json":`+body+`}`)
		if filled, err := placeholder.Fill(template, values, data); err == nil {
			t.Errorf("%s became %s", body, filled.Body)
		}
	}
}
