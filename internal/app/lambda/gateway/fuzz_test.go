package gateway

import (
	"encoding/base64"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/aws/aws-lambda-go/events"

	"assay/internal/devtools/seeded"
	"assay/internal/platform/porttest"
)

func FuzzAnEventLosesNoBytes(f *testing.F) {
	echo := Adapt(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Query", r.URL.RawQuery)
		_, _ = io.Copy(w, r.Body)
	}))
	seeded.Fuzz(f, []string{"/live/v1/a%2Fb?c=1&c=2\n{}", "/live\n\xff\x00", "/%zz"}, func(t testing.TB, text string) {
		address, body, _ := strings.Cut(text, "\n")
		event := events.APIGatewayV2HTTPRequest{Body: base64.StdEncoding.EncodeToString([]byte(body)), IsBase64Encoded: true}
		event.RawPath, event.RawQueryString, _ = strings.Cut(address, "?")
		event.RequestContext.Stage = "live"
		sent := porttest.Must(echo(t.Context(), event))
		var reply events.APIGatewayV2HTTPResponse
		porttest.OK(t, json.Unmarshal(porttest.Must(json.Marshal(sent)), &reply))
		if reply.IsBase64Encoded {
			reply.Body = string(porttest.Must(base64.StdEncoding.DecodeString(reply.Body)))
		}
		if reply.Body != body || sent.Headers["Query"] != event.RawQueryString {
			t.Errorf("%+v", reply)
		}
	})
}
