// Package validate turns a request that a model wrote into a template, and lets
// through only what a user of the application could have typed. Probes are left
// to the built-in checks, whose payloads are known to be harmless.
package validate

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"assay/internal/scanmodel/scope"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/endpoint/placeholder"
	"assay/internal/scanner/page/formtoken"
)

const maxRequestBytes = 8 << 10

// Request is a request as a model or a rule's test writes it.
type Request spec.TestRequest

// Template builds the request. Where one of known has its method and route, it
// lends its label, its headers and the source of its tokens. The error is written for the model.
func (r Request) Template(target string, known []endpoint.Template) (endpoint.Template, error) {
	t := endpoint.Template{Method: strings.ToUpper(cmp.Or(strings.TrimSpace(r.Method), http.MethodGet)), As: r.As, Header: http.Header{}}
	if !slices.Contains(spec.RuleMethods, t.Method) {
		return t, fmt.Errorf("method must be one of %s", strings.Join(spec.RuleMethods, ", "))
	}
	var err error
	if t.URL, err = Resolve(target, r.URL); err != nil {
		return t, err
	}
	t.Route = placeholder.RouteOf(t)
	if i := slices.IndexFunc(known, func(k endpoint.Template) bool { return k.RouteKey() == t.RouteKey() }); i >= 0 {
		t.Label, t.Control, t.Token, t.Wizard = known[i].Label, known[i].Control, known[i].Token, known[i].Wizard
		maps.Copy(t.Header, known[i].Header.Clone())
		t.Header.Del("Cookie")
		t.Header.Del("Content-Type")
	}
	if err := r.addBody(&t); err != nil {
		return t, err
	}
	if len(t.URL)+len(t.Body) > maxRequestBytes {
		return t, fmt.Errorf("a request can have at most %d bytes", maxRequestBytes)
	}
	return r.withTokens(t, target)
}

// Resolve gives the absolute address of a reference, without its fragment.
func Resolve(target, reference string) (string, error) {
	address, err := url.Parse(target)
	if err == nil {
		address, err = address.Parse(placeholder.Encode(strings.TrimSpace(reference)))
	}
	if err != nil || strings.TrimSpace(reference) == "" || address.Host == "" || address.User != nil ||
		(address.Scheme != "http" && address.Scheme != "https") {
		return "", errors.New("url must be a path of the target, or an http or https address")
	}
	_, address.Host, _ = strings.Cut(scope.Origin(address), "://")
	address.Path, address.Fragment = cmp.Or(address.Path, "/"), ""
	return address.String(), nil
}

var clientRoute = regexp.MustCompile(`#!?[\w/?=&-]*$`)

// ClientRoute gives the fragment of a reference, if it is as plain as the route of a page that scripts build.
func ClientRoute(reference string) string { return clientRoute.FindString(reference) }

func (r Request) addBody(t *endpoint.Template) error {
	hasJSON := len(r.JSON) > 0 && string(r.JSON) != "null"
	switch {
	case !hasJSON && len(r.Form) == 0:
	case !t.MayWrite():
		return errors.New("a GET or HEAD has no body: put its values in the url's query")
	case hasJSON && len(r.Form) > 0:
		return errors.New("give form or json, not both")
	case hasJSON:
		var body bytes.Buffer
		// Some models send the document as a string.
		if err := json.Compact(&body, spec.Unquoted(r.JSON)); err != nil {
			return errors.New("json must be a JSON object or array")
		}
		t.Body = placeholder.Encode(body.String())
		t.Header.Set("Content-Type", "application/json")
	default:
		fields := url.Values{}
		for name, value := range r.Form {
			fields.Set(name, placeholder.Encode(string(spec.Unquoted(value))))
		}
		t.Body = fields.Encode()
		t.Header.Set("Content-Type", formType)
	}
	return nil
}

const formType = "application/x-www-form-urlencoded"

// withTokens leaves each anti-forgery token for the gate to fetch.
func (r Request) withTokens(t endpoint.Template, target string) (endpoint.Template, error) {
	var source formtoken.Source
	if t.Token != nil {
		source = formtoken.Source{Page: t.Token.Page, Fields: slices.Clone(t.Token.Fields)}
	}
	if r.FormPage != "" {
		var err error
		if source.Page, err = Resolve(target, r.FormPage); err != nil {
			return t, fmt.Errorf("form_page: %w", err)
		}
	}
	for _, in := range t.Parameters() {
		if t.Value(in) != placeholder.Encode(placeholder.Token) {
			continue
		}
		name := strings.TrimPrefix(in.Name, "/")
		if !slices.Contains(source.Fields, name) {
			source.Fields = append(source.Fields, name)
		}
		t = t.Set(in, formtoken.Placeholder(slices.Index(source.Fields, name)))
	}
	switch {
	case len(source.Fields) == 0:
	case source.Page == "" || len(source.Fields) > formtoken.MaxFields:
		return t, fmt.Errorf("%s needs form_page, the address of the page that holds the form, and serves at most %d fields",
			placeholder.Token, formtoken.MaxFields)
	default:
		t.Token = &source
	}
	return t, nil
}
