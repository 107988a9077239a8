package gate

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"assay/internal/devtools/seeded"
	"assay/internal/scanner/endpoint"
)

func TestTheWritePolicyReadsDeepJSONInOnePass(t *testing.T) {
	body := []byte(strings.Repeat("[", 5000) + `{"_method":"DELETE"}` + strings.Repeat("]", 5000))
	var r parsedRequest
	spent := seeded.Allocated(func() { r = parseRequest(endpoint.Request{Method: http.MethodPost, Body: body}, &url.URL{}) })
	if spent > 10<<20 || !slices.Contains(r.methods, http.MethodDelete) {
		t.Errorf("read %q with %d bytes", r.methods, spent)
	}
}
