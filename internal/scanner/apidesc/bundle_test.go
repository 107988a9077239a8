package apidesc

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"assay/internal/platform/porttest"
)

func writeFolder(t *testing.T, files map[string]string) string {
	t.Helper()
	folder := t.TempDir()
	for name, content := range files {
		porttest.OK(t, os.MkdirAll(filepath.Dir(filepath.Join(folder, name)), 0o700))
		porttest.OK(t, os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600))
	}
	return folder
}

func TestADescriptionSplitOverAFolder(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("name: kind\r\nin: query\r\nexample: café\r\n")
	folder := writeFolder(t, map[string]string{
		"servers.yaml":     "- url: /v2",
		"paths/index.yaml": "/pets: {$ref: pets.yaml}\n/toys: {get: {$ref: '..\\toy%20list.json'}}",
		"paths/pets.yaml": "\uFEFF" + `get: {parameters: {$ref: "#/x-shared"}, responses: {200: {$ref: ../reply.yaml}}}
post: {requestBody: {content: {application/json: {schema: {$ref: "../main.yaml#/components/schemas/Pet"}}}}}
x-shared: [{$ref: ../kind.yaml}]`,
		"kind.yaml": utf16,
		"toy list.json": `{"servers": [{"url": "/v3"}],
			"parameters": [{"name": "n", "in": "query", "example": {"$ref": "n.yaml#/n"}}]}`,
		"n.yaml":                  "n: 7",
		"schemas/index.yaml":      "Pet: {discriminator: {propertyName: is}, oneOf: [{$ref: ./Cat.yaml}]}",
		"schemas/Cat.yaml":        "properties: {$ref: cat-fields.yaml}",
		"schemas/cat-fields.yaml": "is: {}\nresponses: {$ref: count.yaml}\nmother: {$ref: Cat.yaml}",
		"schemas/count.yaml":      "type: integer",
		"reply.yaml":              "description: unneeded",
	})
	joined := string(Bundle([]byte(`openapi: 3.0.3
servers: {$ref: servers.yaml}
paths: {$ref: paths/index.yaml}
components: {schemas: {$ref: schemas/index.yaml}}`), folder, "main.yaml"))
	d := read(t, joined)
	expectRequests(t, d, "GET /v2/pets?kind=caf%C3%A9",
		`POST /v2/pets {"is":"Cat","responses":1,"mother":{"is":"assay123","responses":1}}`, "GET /v3/toys?n=7")
	if expectSkipped(t, d); strings.Contains(joined, "unneeded") {
		t.Errorf("a reply's file was sent: %s", joined)
	}
}

func TestABadReferenceCostsOnlyItsOperationAndNothingOutsideIsRead(t *testing.T) {
	const private = "const: private"
	outer := writeFolder(t, map[string]string{
		"outside.yaml": private, "api/good.yaml": "example: {good: 1}", "api/notes.txt": "private words", "api/broken.yaml": "a: [private",
		"api/a.yaml": "$ref: b.yaml#/x", "api/b.yaml": "$ref: a.yaml#/x", "api/sub/x.yaml": "a: 1",
	})
	folder, outside := filepath.Join(outer, "api"), filepath.Join(outer, "outside.yaml")
	for name, to := range map[string]string{"link.yaml": "../outside.yaml", "absolute.yaml": outside, "up": "..", "in.yaml": "good.yaml"} {
		porttest.OK(t, os.Symlink(to, filepath.Join(folder, name)))
	}
	for ref, cause := range map[string]string{
		"../outside.yaml": "outside", "sub/../../outside.yaml": "outside", "%2e%2e/outside.yaml": "outside", `..\outside.yaml`: "outside",
		outside: "outside", "file://" + outside: "outside", "link.yaml": "link", "absolute.yaml": "link", "up/outside.yaml": "link",
		"gone.yaml": `"gone.yaml" cannot be read: there is no such file`, "good.yaml#/gone": "names nothing", "sub": "not a file",
		"notes.txt": "no JSON or YAML", "broken.yaml": "not valid YAML", "a.yaml": "circle",
	} {
		main := withPaths(posting("/bad", "{$ref: '"+ref+"'}") + posting("/good", "{$ref: in.yaml}"))
		joined := string(Bundle([]byte(main), folder, "main.yaml"))
		d := read(t, joined)
		expectRequests(t, d, `POST /good {"good":1}`)
		if len(d.Skipped) != 1 || !strings.Contains(d.Skipped[0], cause) || strings.Contains(joined, "private") {
			t.Errorf("%s: skipped %q of %s", ref, d.Skipped, joined)
		}
	}
}

func TestReadOpensNoFileThatABundleNames(t *testing.T) {
	t.Chdir(writeFolder(t, map[string]string{"item.yaml": "get: {}"}))
	main := withPaths("  /a: {$ref: item.yaml}")
	for _, content := range []string{main, `{"assay_bundle": {"main": "a.yaml", "files": {"a.yaml": ` + quote(main) + `}}}`} {
		d := read(t, content)
		expectRequests(t, d)
		expectSkipped(t, d, `/a: $ref "item.yaml" cannot be read`)
	}
}

func TestFilesAreBoundedInSize(t *testing.T) {
	folder := writeFolder(t, map[string]string{"large.yaml": ""})
	porttest.OK(t, os.Truncate(filepath.Join(folder, "large.yaml"), maxFileBytes+1))
	d := read(t, string(Bundle([]byte(withPaths("  /a: {$ref: large.yaml}")), folder, "main.yaml")))
	expectSkipped(t, d, `/a: $ref "large.yaml" cannot be read: the description has more than`)
}

func TestWhatStandsAloneIsNotBundled(t *testing.T) {
	for _, name := range samples {
		if joined := Bundle([]byte(sampleFile(t, name)), "testdata", name); joined != nil {
			t.Errorf("%s gave %s", name, joined)
		}
	}
}
