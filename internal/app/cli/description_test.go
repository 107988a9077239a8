package cli_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"assay/internal/devtools/slow"
	"assay/internal/platform/porttest"
)

// loggingAPI answers every request, and tells whether it has had one for an address.
func loggingAPI(t *testing.T) (url string, asked func(address string) bool) {
	var mu sync.Mutex
	var log []string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		log = append(log, r.URL.String())
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, `{}`)
	}))
	t.Cleanup(server.Close)
	return server.URL, func(address string) bool {
		mu.Lock()
		defer mu.Unlock()
		return slices.Contains(log, address)
	}
}

func TestASplitDescriptionIsBundledFromAFlagAndFromTheFile(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	const main = `{"openapi": "3.0.0", "paths": {"/pets": {"$ref": "pets.yaml"}, "/toys": {"$ref": "toys.yaml"}}}`
	folder := filepath.Dir(writeFile(t, "main.json", main))
	for name, content := range map[string]string{
		"pets.yaml": "get: {parameters: [{name: kind, in: query, example: cat}]}", "file.yaml": "api_description: {file: main.json}",
		"content.yaml": "api_description: {content: " + main + "}", "both.yaml": "api_description: {file: main.json, url: /a}",
		"gone.yaml": "api_description: {file: gone.json}",
	} {
		porttest.OK(t, os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600))
	}
	for name, flag := range map[string]string{"main.json": "--api-description", "file.yaml": "--config", "content.yaml": "--config"} {
		url, asked := loggingAPI(t)
		r := newShell(t).run("scan", url, "--type=api", "--dry-run", "--rate=5000", flag, filepath.Join(folder, name))
		if r.exits(0, "toys.yaml"); !asked("/pets?kind=cat") {
			t.Errorf("%s: %s", name, r.stdout)
		}
	}
	for name, cause := range map[string]string{"both.yaml": "only one of", "gone.yaml": "api_description.file cannot be read"} {
		newShell(t).run("scan", "http://127.0.0.1:1", "--config", filepath.Join(folder, name)).exits(2, cause)
	}
}

func TestAPostmanEnvironmentGivesTheAddressAndNoSecret(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	collection := writeFile(t, "shop.json", `{"item": [{"name": "Pets", "request": "{{base}}/pets?kind={{kind}}"},
		{"name": "Own", "request": "{{base}}/pets/{{owner}}?of={{owner}}"}]}`)
	environment := writeFile(t, "test.json", `{"values": [{"key": "base", "value": "https://shop.invalid/api/v2"},
		{"key": "kind", "value": "cat"}, {"key": "owner", "value": "not-for-results", "type": "secret"}]}`)
	config := writeFile(t, "assay.yaml", fmt.Sprintf("api_description: {file: %q, environment_file: %q}", collection, environment))
	for _, flags := range [][]string{{"--api-description", collection, "--api-environment", environment}, {"--config", config}} {
		url, asked := loggingAPI(t)
		r := newShell(t).run(append([]string{"scan", url, "--type=api", "--dry-run", "--rate=5000", "--format=json"}, flags...)...).exits(0)
		if !asked("/api/v2/pets?kind=cat") || strings.Contains(r.stdout+r.stderr, "not-for-results") {
			t.Errorf("%q: %s", flags, r.stdout)
		}
	}
	newShell(t).run("scan", "http://127.0.0.1:1", "--api-environment", environment).exits(2, "needs a collection")
}
