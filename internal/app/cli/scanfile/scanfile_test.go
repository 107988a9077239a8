package scanfile_test

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"assay/internal/app/cli/scanfile"
	"assay/internal/domain/scan"
	"assay/internal/platform/porttest"
	"assay/internal/scanmodel/spec"
)

func read(t *testing.T, content string) (scan.Request, error) {
	path := filepath.Join(t.TempDir(), "assay.yaml")
	porttest.OK(t, os.WriteFile(path, []byte(content), 0o600))
	return scanfile.Read[scan.Request](path, func(name string) (string, bool) {
		value, ok := map[string]string{"PASS": "a: b\n#c", "RATE": "20", "EMPTY": ""}[name]
		return value, ok
	})
}

const clean = `target: https://shop.test
name: Café ${RATE} $${HOME}
authentication:
  type: basic
  username: 007
  password: ${PASS}
scope:
  exclude: /billing
headers:
  X-Pass: no
limits:
  requests_per_second: ${RATE}
tls:
  insecure: yes
instructions: |
  one
  two
`

func TestFilesAsPeopleSaveThem(t *testing.T) {
	want := scan.Request{
		Target: "https://shop.test", Name: "Café 20 ${HOME}", Instructions: "one\ntwo\n",
		Authentication: &spec.Authentication{Type: "basic", Username: "007", Password: "a: b\n#c"},
		Scope:          spec.Scope{Exclude: []string{"/billing"}}, Headers: map[string]string{"X-Pass": "no"},
		Limits: spec.Limits{RequestsPerSecond: 20}, TLS: spec.TLS{Insecure: true},
	}
	utf16 := func(order unicode.Endianness) string {
		return porttest.Must(unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(clean))
	}
	for name, content := range map[string]string{
		"clean": clean, "byte-order mark": "\ufeff" + clean, "CRLF": strings.ReplaceAll(clean, "\n", "\r\n"),
		"UTF-16LE": utf16(unicode.LittleEndian), "UTF-16BE": utf16(unicode.BigEndian), "document marks": "---\n" + clean + "---\n",
		"other spelling": strings.NewReplacer("target", "Target", "scope", "SCOPE", "requests_per_second", "requests-per-second").Replace(clean),
	} {
		if got, err := read(t, content); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: %+v, %v", name, got, err)
		}
	}
	if got, err := read(t, "# nothing yet\n"); err != nil || !reflect.DeepEqual(got, scan.Request{}) {
		t.Errorf("an empty file: %+v, %v", got, err)
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for content, want := range map[string]string{
		"target: a\nscope:\n  exlude: [/a]":          "line 3: scope.exlude is an unknown field",
		"scope: {}\nScope: {}":                       "line 2: Scope is given more than once",
		"name: ${MISSING}":                           "${MISSING}, which is not set",
		"name: ${RATE":                               "no closing",
		"limits: {max_requests: 1, max-requests: 2}": "more than once",
		"```yaml\nname: a\n```":                      "remove the",
		"name: ${EMPTY}":                             "${EMPTY}",
		"limits: {max_requests: many}":               "limits.max_requests must be a whole number",
		"tls: {insecure: perhaps}":                   "true or false",
		"instructions: [a, b]":                       "instructions must be one value",
		"authentication:\n  password: !hunter2":      "quote it",
		"scope:\n\texclude: /a":                      "tabs",
		"scope:\n  exclude: [*.pdf]":                 "quote",
		"name: a\n---\nscope: {exclude: /a}":         "second document",
		"https://shop.test":                          "name: value",
		"name: caf\xe9":                              "UTF-8",
	} {
		if _, err := read(t, content); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: %v, want %q", content, err, want)
		}
	}
}

func TestALoginsBodyBecomesJSON(t *testing.T) {
	got, err := read(t, `identities:
  - name: bo
    authentication:
      type: json
      body:
        user: {Name: 007, tags: [1, "2", no]}
        password: ${PASS}
        remember: true
`)
	const want = `{"user":{"Name":"007","tags":[1,"2","no"]},"password":"a: b\n#c","remember":true}`
	if err != nil || string(got.Identities[0].Authentication.Body) != want {
		t.Errorf("%+v, %v", got, err)
	}
	if _, err := read(t, "authentication:\n  body: &self [*self]\n"); err == nil {
		t.Error("a body that holds itself was read")
	}
}
