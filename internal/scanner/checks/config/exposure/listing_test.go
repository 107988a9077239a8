package exposure_test

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"
	"testing/fstest"

	"assay/internal/scanner/check/checktest"
	"assay/internal/scanner/checks/config/exposure"
)

func TestListingOfRealFileServer(t *testing.T) {
	files := fstest.MapFS{"index.html": {Data: []byte(`<html><a href="/docs/old/a.txt">a</a>`)}, "docs/old/a.txt": {}}
	findings := checktest.Serve(t, http.FileServerFS(files).ServeHTTP).Site(exposure.Listing())
	checktest.Expect(t, findings, true)
	if findings[0].Route != "/docs/" {
		t.Errorf("reported at %s", findings[0].Route)
	}
}

func TestPageThatAnswersEveryFolder(t *testing.T) {
	target := checktest.Serve(t, func(w http.ResponseWriter, _ *http.Request) {
		checktest.HTML(w, `<title>Index of /</title><a href="about">About</a>`)
	})
	checktest.Expect(t, target.Site(exposure.Listing()), false)
}

func TestSecretIsNeverShown(t *testing.T) {
	const key = "ghp_" + "q8ZrT2mWv5KdN7pLc3HbY9fGq8ZrT2mWv5Kd"
	target := checktest.Serve(t, func(w http.ResponseWriter, _ *http.Request) { checktest.HTML(w, `<script>token = "`+key+`"</script>`) })
	findings := target.Endpoint(exposure.Secrets(), target.Get("/"))
	checktest.Expect(t, findings, true)
	if stored, err := json.Marshal(findings); err != nil || strings.Contains(string(stored), key[4:20]) {
		t.Errorf("%s, %v", stored, err)
	}
}
