package harness

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/url"
	"path"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"assay/internal/domain/report/share"
	"assay/internal/platform/porttest"
	"assay/internal/transport/api"
)

// contract is the OpenAPI document, ready to judge replies.
type contract struct {
	// operations finds the path template of a request.
	operations api.Mux

	mu       sync.Mutex
	compiler *jsonschema.Compiler
}

const documentURL = "urn:assay:openapi"

var loadContract = sync.OnceValue(func() *contract {
	c := &contract{operations: api.NewMux(http.NotFoundHandler()), compiler: jsonschema.NewCompiler()}
	document := porttest.Must(jsonschema.UnmarshalJSON(bytes.NewReader(porttest.Must(json.Marshal(api.Document())))))
	c.compiler.AssertFormat()
	if err := c.compiler.AddResource(documentURL, document); err != nil {
		panic(err)
	}
	for _, operation := range api.Operations() {
		c.operations.Handle(operation, http.NotFoundHandler())
	}
	return c
})

func (c *contract) check(request *http.Request, response *http.Response, body []byte) error {
	for _, name := range []string{"X-RateLimit-Limit", "X-RateLimit-Remaining", "X-RateLimit-Reset"} {
		if _, err := strconv.Atoi(response.Header.Get(name)); err != nil {
			return fmt.Errorf("header %s: %w", name, err)
		}
	}
	escape := strings.NewReplacer("/", "~1").Replace
	pointer := "/components/responses/Error"
	if response.StatusCode < http.StatusBadRequest || strings.HasPrefix(request.URL.Path, share.Path) {
		cleaned := path.Clean(request.URL.Path)
		_, pattern := c.operations.For(cleaned).Handler(&http.Request{Method: request.Method, URL: &url.URL{Path: cleaned}})
		method, template, _ := strings.Cut(pattern, " ")
		pointer = fmt.Sprintf("/paths/%s/%s/responses/%d", url.PathEscape(escape(template)), strings.ToLower(method), response.StatusCode)
	}
	mediaType, _, _ := mime.ParseMediaType(response.Header.Get("Content-Type"))
	c.mu.Lock()
	schema, err := c.compiler.Compile(documentURL + "#" + pointer + "/content/" + escape(mediaType) + "/schema")
	c.mu.Unlock()
	if err != nil {
		return fmt.Errorf("the document does not describe this reply: %w", err)
	}
	if mediaType != "application/json" {
		return nil
	}
	value, err := jsonschema.UnmarshalJSON(bytes.NewReader(body))
	if err != nil {
		return err
	}
	return schema.Validate(value)
}

// checked is a transport that fails its test for any reply of the API that the OpenAPI document does not allow.
type checked struct {
	t    testing.TB
	next http.RoundTripper
}

// HTTPClient returns a client whose every reply is checked against the OpenAPI document.
func HTTPClient(t testing.TB) *http.Client {
	transport := &http.Transport{MaxIdleConnsPerHost: 16}
	t.Cleanup(transport.CloseIdleConnections)
	return &http.Client{Transport: checked{t, transport}}
}

func (c checked) RoundTrip(request *http.Request) (*http.Response, error) {
	if !strings.HasPrefix(request.URL.Path, api.Prefix) && request.Response != nil { // a presigned link, which is not the API's
		request.Header.Del("Authorization")
		return c.next.RoundTrip(request)
	}
	response, err := c.next.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	body, err := io.ReadAll(response.Body)
	if err := response.Body.Close(); err != nil {
		return nil, err
	}
	if err != nil {
		return nil, err
	}
	if err := loadContract().check(request, response, body); err != nil {
		c.t.Errorf("%s %s answered %d against the OpenAPI document: %v\n%.2000s", request.Method, request.URL.Path,
			response.StatusCode, err, body)
	}
	response.Body = io.NopCloser(bytes.NewReader(body))
	return response, nil
}
