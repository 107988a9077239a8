// Package gateway serves API Gateway's events, in payload format 2.0, with an HTTP handler.
package gateway

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/aws/aws-lambda-go/events"

	"assay/internal/app/lambda"
	"assay/internal/domain/service"
)

// Handler is a function behind the gateway.
type Handler = func(context.Context, events.APIGatewayV2HTTPRequest) (events.APIGatewayV2HTTPResponse, error)

// Serve builds the function for one group of the API's routes.
func Serve(group func(service.Service) http.Handler) func(lambda.Deployment) Handler {
	return func(h lambda.Deployment) Handler { return Adapt(group(h.Service)) }
}

// Adapt turns an HTTP handler into a function.
func Adapt(handler http.Handler) Handler {
	return func(ctx context.Context, event events.APIGatewayV2HTTPRequest) (events.APIGatewayV2HTTPResponse, error) {
		// Giving up just before Lambda would leaves time to answer with the envelope.
		if deadline, ok := ctx.Deadline(); ok {
			var cancel context.CancelFunc
			ctx, cancel = context.WithDeadline(ctx, deadline.Add(-time.Second))
			defer cancel()
		}
		request, err := requestOf(event)
		if err != nil {
			return events.APIGatewayV2HTTPResponse{}, err
		}
		reply := &reply{header: http.Header{}}
		handler.ServeHTTP(reply, request.WithContext(ctx))
		return reply.event(), nil
	}
}

func requestOf(event events.APIGatewayV2HTTPRequest) (*http.Request, error) {
	body := []byte(event.Body)
	if event.IsBase64Encoded {
		var err error
		if body, err = base64.StdEncoding.DecodeString(event.Body); err != nil {
			return nil, fmt.Errorf("the event's body: %w", err)
		}
	}
	rawPath := event.RawPath
	if stage := "/" + event.RequestContext.Stage; strings.HasPrefix(rawPath, stage+"/") { // only a named stage is there
		rawPath = rawPath[len(stage):]
	}
	path, err := url.PathUnescape(rawPath)
	if err != nil {
		path = rawPath // it matches no record, and gets the API's own 404
	}
	request := &http.Request{
		// QueryStringParameters joins repeated keys with commas, which cannot be undone.
		Method: event.RequestContext.HTTP.Method, URL: &url.URL{Path: path, RawPath: rawPath, RawQuery: event.RawQueryString},
		RequestURI: rawPath, Host: event.RequestContext.DomainName, RemoteAddr: net.JoinHostPort(event.RequestContext.HTTP.SourceIP, "0"),
		Header: http.Header{}, Body: io.NopCloser(bytes.NewReader(body)), ContentLength: int64(len(body)),
		Proto: "HTTP/1.1", ProtoMajor: 1, ProtoMinor: 1,
	}
	for name, value := range event.Headers {
		request.Header.Set(name, value)
	}
	if len(event.Cookies) > 0 {
		request.Header.Set("Cookie", strings.Join(event.Cookies, "; "))
	}
	return request, nil
}

// reply collects a handler's answer.
type reply struct {
	header http.Header
	status int
	body   bytes.Buffer
}

func (r *reply) Header() http.Header { return r.header }

func (r *reply) WriteHeader(status int) { r.status = cmp.Or(r.status, status) }

func (r *reply) Write(data []byte) (int, error) {
	r.WriteHeader(http.StatusOK)
	return r.body.Write(data)
}

func (r *reply) event() events.APIGatewayV2HTTPResponse {
	r.WriteHeader(http.StatusOK)
	event := events.APIGatewayV2HTTPResponse{StatusCode: r.status, Headers: map[string]string{}, Body: r.body.String()}
	for name, values := range r.header {
		if name == "Set-Cookie" {
			event.Cookies = values
		} else {
			event.Headers[name] = strings.Join(values, ", ")
		}
	}
	// Lambda's 6 MB hold the body as a JSON string, where one byte can take six. Base64 takes a third more, always.
	const safeAsText = 900 << 10
	if !utf8.ValidString(event.Body) || len(event.Body) > safeAsText {
		event.Body, event.IsBase64Encoded = base64.StdEncoding.EncodeToString(r.body.Bytes()), true
	}
	return event
}
