//go:build unix

package awsrig

import (
	"encoding/base64"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"strings"

	"github.com/aws/aws-lambda-go/events"

	"assay/internal/platform/ids"
)

// Route finds the route that the gateway takes: a literal one, else the longest greedy one, else $default.
func (s Stack) Route(method, path string) (route Trigger, found bool) {
	best := -1
	for _, candidate := range s.Routes {
		verb, pattern, _ := strings.Cut(candidate.Rule, " ")
		prefix, greedy := strings.CutSuffix(pattern, "{proxy+}")
		rank := -1
		switch {
		case candidate.Rule == "$default":
			rank = 0
		case verb != "ANY" && verb != method:
		case greedy && len(path) > len(prefix) && strings.HasPrefix(path, prefix):
			rank = len(prefix)
		case pattern == path:
			rank = len(path) + 1
		}
		if rank > best {
			best, route = rank, candidate
		}
	}
	return route, best >= 0
}

func refuse(w http.ResponseWriter, status int) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = io.WriteString(w, `{"message":"`+http.StatusText(status)+`"}`)
}

func (r *Rig) serveGateway(w http.ResponseWriter, request *http.Request) {
	route, found := r.Stack.Route(request.Method, request.URL.Path)
	if !found {
		refuse(w, http.StatusNotFound)
		return
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, request.Body, 10<<20))
	event, encodeErr := json.Marshal(eventOf(request, route, body))
	if err != nil || encodeErr != nil || len(event) > maxPayload {
		refuse(w, http.StatusRequestEntityTooLarge)
		return
	}
	r.meter.add("apigateway:Request", 1)
	answer := r.Invoke(route.Function, event)
	var reply events.APIGatewayV2HTTPResponse
	err = json.Unmarshal(answer.Payload, &reply)
	content := []byte(reply.Body)
	if reply.IsBase64Encoded {
		content, err = base64.StdEncoding.DecodeString(reply.Body)
	}
	if answer.Failed || err != nil {
		refuse(w, http.StatusInternalServerError)
		return
	}
	for name, value := range reply.Headers {
		w.Header().Set(name, value)
	}
	w.Header()["Set-Cookie"] = reply.Cookies
	w.WriteHeader(reply.StatusCode)
	_, _ = w.Write(content)
}

// eventOf puts a request in payload format 2.0.
func eventOf(request *http.Request, route Trigger, body []byte) events.APIGatewayV2HTTPRequest {
	source, _, _ := net.SplitHostPort(request.RemoteAddr)
	event := events.APIGatewayV2HTTPRequest{
		Version: "2.0", RouteKey: route.Rule, RawPath: request.URL.EscapedPath(), RawQueryString: request.URL.RawQuery,
		Headers: map[string]string{"host": request.Host}, QueryStringParameters: map[string]string{},
		RequestContext: events.APIGatewayV2HTTPRequestContext{
			RouteKey: route.Rule, Stage: "$default", RequestID: ids.Secret(), DomainName: request.Host,
			HTTP: events.APIGatewayV2HTTPRequestContextHTTPDescription{Method: request.Method, Path: request.URL.Path, SourceIP: source},
		},
	}
	for name, values := range request.Header {
		if name == "Cookie" {
			event.Cookies = strings.Split(strings.Join(values, "; "), "; ")
		} else {
			event.Headers[strings.ToLower(name)] = strings.Join(values, ",")
		}
	}
	for name, values := range request.URL.Query() {
		event.QueryStringParameters[name] = strings.Join(values, ",")
	}
	if kind := request.Header.Get("Content-Type"); strings.HasPrefix(kind, "application/json") || strings.HasPrefix(kind, "text/") {
		event.Body = string(body)
	} else if len(body) > 0 {
		event.Body, event.IsBase64Encoded = base64.StdEncoding.EncodeToString(body), true
	}
	return event
}
