//go:build unix

package awsrig

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"regexp"
	"strings"
)

var credentialScope = regexp.MustCompile(`Credential=([^/]+)/\d+/[^/]+/([^/]+)/`)

// services is the endpoint of every AWS service. It enforces roles, counts
// calls, plays Lambda and SES itself and passes the rest to moto.
func (r *Rig) services() http.Handler {
	moto := &httputil.ReverseProxy{
		Rewrite: func(p *httputil.ProxyRequest) {
			p.SetURL(&url.URL{Scheme: "http", Host: strings.TrimPrefix(r.moto, "http://")})
		},
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) },
	}
	return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		select {
		case <-r.ready:
		case <-request.Context().Done():
			return
		}
		body, err := io.ReadAll(request.Body)
		if err != nil {
			return
		}
		if name, ok := strings.CutPrefix(request.URL.Path, "/invoke/"); ok {
			r.serveTrigger(w, name, request.Header.Get("X-Caller"), body)
			return
		}
		scope := credentialScope.FindStringSubmatch(request.Header.Get("Authorization") + " Credential=" +
			request.URL.Query().Get("X-Amz-Credential"))
		if scope == nil {
			http.Error(w, "the request is not signed", http.StatusForbidden)
			return
		}
		caller, service := scope[1], scope[2]
		if caller != operatorKey {
			needs := needsOf(service, request, body)
			if err := r.authorise(caller, r.Stack.Functions[caller].Grants, needs); err != nil {
				w.Header().Set("X-Amzn-Errortype", "AccessDeniedException")
				http.Error(w, fmt.Sprintf(`{"message": %q}`, err), http.StatusForbidden)
				return
			}
		}
		reply := httptest.NewRecorder()
		switch service {
		case "lambda":
			r.serveInvoke(reply, request, body)
		case "ses":
			r.outbox.serve(reply, request, body)
		default:
			request.Body = io.NopCloser(bytes.NewReader(body))
			moto.ServeHTTP(reply, request)
			presentAsAsked(reply, request.URL.Query())
		}
		if caller != operatorKey {
			r.meter.called(caller, service, request, body, reply.Body.Bytes())
		}
		maps.Copy(w.Header(), reply.Header())
		w.WriteHeader(reply.Code)
		_, _ = w.Write(reply.Body.Bytes())
	})
}

// presentAsAsked sets the headers that a presigned link names, as S3 does and moto does not.
func presentAsAsked(reply *httptest.ResponseRecorder, query url.Values) {
	for _, name := range []string{"content-type", "content-disposition"} {
		if value := query.Get("response-" + name); value != "" && reply.Code == http.StatusOK {
			reply.Header().Set(name, value)
		}
	}
}

func (r *Rig) logicalID(name string) (string, error) {
	name, _, _ = strings.Cut(name, ":")
	for id, function := range r.Stack.Functions {
		if function.Name == name {
			return id, nil
		}
	}
	return "", errors.New("there is no function " + name)
}

// serveTrigger runs a function for the emulator's state machines and streams.
func (r *Rig) serveTrigger(w http.ResponseWriter, name, caller string, event []byte) {
	function, err := r.logicalID(name)
	if err == nil && caller == "states" {
		if strings.HasSuffix(name, ":$LATEST") {
			r.meter.violation("the state machine called " + function + " without pinning a version")
		}
		err = r.authorise("the state machine", r.Stack.StateMachineGrants,
			[]need{{action: "lambda:InvokeFunction", resource: arn("lambda", "function:"+name)}})
	}
	if err != nil {
		failed("Lambda.AWSLambdaException", err).write(w)
		return
	}
	r.Invoke(function, event).write(w)
}

func invokedName(request *http.Request) string {
	return strings.TrimSuffix(strings.TrimPrefix(request.URL.Path, "/2015-03-31/functions/"), "/invocations")
}

// serveInvoke is Lambda's Invoke, for an event or for a call.
func (r *Rig) serveInvoke(w http.ResponseWriter, request *http.Request, event []byte) {
	function, err := r.logicalID(invokedName(request))
	tenant := request.Header.Get("X-Amz-Tenant-Id")
	switch {
	case err != nil:
		http.Error(w, `{"message": "the rig runs only the stack's own functions"}`, http.StatusNotFound)
	case r.Stack.Functions[function].PerTenant != (tenant != ""):
		http.Error(w, `{"message": "a call names a tenant if, and only if, the function isolates tenants"}`, http.StatusBadRequest)
	case request.Header.Get("X-Amz-Invocation-Type") == "Event":
		go r.invokeFor(tenant, function, event)
		w.WriteHeader(http.StatusAccepted)
	default:
		r.invokeFor(tenant, function, event).write(w)
	}
}

func (a Answer) write(w http.ResponseWriter) {
	if a.Failed {
		w.Header().Set("X-Amz-Function-Error", "Unhandled")
	}
	_, _ = w.Write(a.Payload)
}
