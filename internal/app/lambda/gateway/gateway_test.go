package gateway_test

import (
	"encoding/base64"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-lambda-go/events"

	"assay/internal/app/lambda/gateway"
	"assay/internal/platform/porttest"
)

func TestAnEventBecomesTheRequestThatWasSent(t *testing.T) {
	event := events.APIGatewayV2HTTPRequest{
		RawPath: "/prod/v1/a%20b", RawQueryString: "k=1%2C2&k=3", QueryStringParameters: map[string]string{"k": "1,2,3"},
		Headers: map[string]string{"authorization": "Bearer key"}, Cookies: []string{"a=1", "b=2"},
		Body: base64.StdEncoding.EncodeToString([]byte("\xff\xfe")), IsBase64Encoded: true,
		RequestContext: events.APIGatewayV2HTTPRequestContext{
			Stage: "prod", HTTP: events.APIGatewayV2HTTPRequestContextHTTPDescription{Method: http.MethodPost, SourceIP: "2001:db8::1"},
		},
	}
	var got *http.Request
	reply := porttest.Must(gateway.Adapt(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		got = r
		w.Header()["Set-Cookie"], w.Header()["Vary"] = []string{"a=1", "b=2"}, []string{"Origin", "Accept"}
		w.WriteHeader(http.StatusCreated)
		porttest.Must(io.Copy(w, r.Body))
	}))(t.Context(), event))

	if got.URL.Path != "/v1/a b" || !slices.Equal(got.URL.Query()["k"], []string{"1,2", "3"}) || len(got.Cookies()) != 2 ||
		got.Header.Get("Authorization") != "Bearer key" || got.RemoteAddr != "[2001:db8::1]:0" {
		t.Errorf("request: %+v", got)
	}
	if reply.StatusCode != http.StatusCreated || !reply.IsBase64Encoded || reply.Body != event.Body ||
		len(reply.Cookies) != 2 || reply.Headers["Vary"] != "Origin, Accept" {
		t.Errorf("reply: %+v", reply)
	}
}

func TestALargeTextReplyStaysWithinLambdasLimit(t *testing.T) {
	for size, encoded := range map[int]bool{100: false, 4 << 20: true} {
		reply := porttest.Must(gateway.Adapt(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			porttest.Must(io.WriteString(w, strings.Repeat(`"`, size)))
		}))(t.Context(), events.APIGatewayV2HTTPRequest{RawPath: "/"}))
		if reply.IsBase64Encoded != encoded || reply.StatusCode != http.StatusOK {
			t.Errorf("%d quotes: status %d, base64 %t", size, reply.StatusCode, reply.IsBase64Encoded)
		}
	}
}
