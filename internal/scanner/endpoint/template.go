// Package endpoint describes what can be asked of a target: request templates,
// their inputs, and the shapes that fold like routes into one.
package endpoint

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"assay/internal/scanmodel/scope"
	"assay/internal/scanner/page/formtoken"
)

// Location is the part of a request that holds an input.
type Location string

// The locations.
const (
	Query     Location = "query"
	Path      Location = "path"
	Form      Location = "form"
	Multipart Location = "multipart"
	JSON      Location = "json"
	XML       Location = "xml"
	GraphQL   Location = "graphql"
	Header    Location = "header"
	Cookie    Location = "cookie"
)

// Input is one value in a request. A JSON input is named by its pointer, such
// as /user/name, and a path input by its segment's position, counted from 1.
// An XML input is named by its path, such as /order/line[2] or /order/@id. A
// GraphQL input is a variable's name and a pointer into it, such as user/name,
// after its request's index in a batch. The later members of a repeated name are
// numbered, as in "row[] (2)", and an upload's name is "photo (filename)".
type Input struct {
	In   Location `json:"in"`
	Name string   `json:"name"`
}

// Baseline summarises the reply to a template's own request.
type Baseline struct {
	// Status is 0 when there was no reply.
	Status int `json:"status,omitempty"`
	// ContentType is the media type, without parameters.
	ContentType string `json:"content_type,omitempty"`
	HTML        bool   `json:"html,omitempty"`
	HasForm     bool   `json:"has_form,omitempty"`
	SetsCookie  bool   `json:"sets_cookie,omitempty"`
}

// Template is one working request that stands for a route. It holds none of the scan's credentials.
type Template struct {
	Method string `json:"method"`
	// URL is absolute, with its query and without a fragment.
	URL string `json:"url"`
	// Route is the path's shape, with {id} for segments that vary.
	Route    string      `json:"route"`
	Header   http.Header `json:"header,omitempty"`
	Body     string      `json:"body,omitempty"`
	Label    string      `json:"label,omitempty"`
	Control  Control     `json:"control,omitzero"`
	Inputs   []Input     `json:"inputs,omitempty"`
	Baseline Baseline    `json:"baseline,omitzero"`
	// Token is set for a form whose anti-forgery tokens are fetched for each request.
	Token *formtoken.Source `json:"token,omitempty"`
	// Wizard is set for a later step of one, and Token is then set too.
	Wizard *Wizard `json:"wizard,omitempty"`
	// SignIn marks a request that holds a password. Each one may count as a
	// failed login, so it gets few probes and none that could match an account.
	SignIn bool `json:"sign_in,omitempty"`
	// Passwords and Accounts are the inputs of such a request that hold a password, and that may name an account.
	Passwords []Input `json:"passwords,omitempty"`
	Accounts  []Input `json:"accounts,omitempty"`
	// Derives is set when the inputs that Derived lists are tested too.
	Derives bool `json:"derives,omitempty"`
	// As names the identity that the request is sent as; "" is the scan's own.
	As string `json:"as,omitempty"`
	// UsedAt is as in a Request.
	UsedAt string `json:"used_at,omitempty"`
	// Together are inputs that all take the value which the first is set to, so that one request tries them all.
	Together []Input `json:"-"`
}

// Request gives the template's own request. Its Header is never nil, and the
// caller may change it.
func (t Template) Request() Request {
	req := Request{Method: t.Method, URL: t.URL, Header: t.Header.Clone(), Label: t.Label, Control: t.Control, Token: t.Token,
		Wizard: t.Wizard, HoldsPassword: t.SignIn, UsedAt: t.UsedAt}
	if req.Header == nil {
		req.Header = http.Header{}
	}
	if t.Body != "" {
		req.Body = []byte(t.Body)
	}
	return req
}

// Value gives an input's decoded value, or "" if the template has none.
func (t Template) Value(in Input) string {
	if name, isKey := strings.CutSuffix(in.Name, keyEnding); isKey {
		_, key := splitKey(name)
		return key
	}
	f, layers := t.fieldOf(in)
	return unwrap(f.value, layers)
}

// Values gives a function that is Value for many inputs. It reads each part of the template once, where Value reads it for each.
func (t Template) Values() func(Input) string {
	read := map[Location]map[string]string{}
	return func(in Input) string {
		p, known := positions[in.In]
		if !known || strings.HasSuffix(in.Name, keyEnding) || strings.Contains(in.Name, layerSign) {
			return t.Value(in)
		}
		if read[in.In] == nil {
			read[in.In] = map[string]string{}
			for _, f := range slices.Backward(p.fields(t)) {
				read[in.In][f.name] = f.value
			}
		}
		return read[in.In][in.Name]
	}
}

// With gives a probe: the template's request with one input set to value,
// encoded as its location requires. Everything else keeps its bytes and order.
func (t Template) With(in Input, value string) Request { return t.Set(in, value).probeOf(t.Request()) }

func (t Template) probeOf(original Request) Request {
	req := t.Request()
	req.Probe, req.Original = true, &original
	return req
}

// Set returns a copy of t with one input set to value. A query, form, header
// or cookie input that t lacks is added.
func (t Template) Set(in Input, value string) Template {
	if len(t.Together) == 0 || in != t.Together[0] {
		return t.setOne(in, value)
	}
	for _, each := range t.Together {
		t = t.setOne(each, value)
	}
	return t
}

func (t Template) setOne(in Input, value string) Template {
	p, known := positions[in.In]
	switch {
	case !known:
		return t
	case in.IsName():
		return t.withName(in.In, value)
	case strings.HasSuffix(in.Name, keyEnding):
		return t.withKey(in.In, strings.TrimSuffix(in.Name, keyEnding), value)
	case strings.Contains(in.Name, layerSign):
		if outer, layers := t.fieldOf(in); layers != nil {
			return p.set(t, outer.name, rewrap(outer.value, layers, value))
		}
	}
	return p.set(t, in.Name, value)
}

// Parameters lists the inputs that the query and the body hold, each once.
// Of a GraphQL request those are the variables, and not the document.
func (t Template) Parameters() []Input {
	var inputs []Input
	seen := map[Input]bool{}
	graphQL := graphQLLocation(t)
	for _, location := range []Location{Query, Form, Multipart, JSON, XML, GraphQL} {
		for _, f := range positions[location].fields(t) {
			if in := (Input{location, f.name}); !seen[in] && !isEnvelope(in, graphQL) {
				seen[in] = true
				inputs = append(inputs, in)
			}
		}
	}
	if t.Derives {
		return append(inputs, t.Derived(inputs)...)
	}
	return inputs
}

// Origin gives the canonical scheme://host[:port] of the template's URL.
func (t Template) Origin() string {
	u, err := url.Parse(splitURL(t.URL).origin)
	if err != nil {
		return ""
	}
	return scope.Origin(u)
}

// Path gives the path of the template's URL, as written.
func (t Template) Path() string { return splitURL(t.URL).path }

// Named finds an input by its name. It takes a JSON field by its pointer, or failing that by the end of that.
func Named(inputs []Input, name string) (Input, bool) {
	i := slices.IndexFunc(inputs, func(in Input) bool { return strings.TrimPrefix(in.Name, "/") == strings.TrimPrefix(name, "/") })
	if i < 0 {
		i = slices.IndexFunc(inputs, func(in Input) bool { return strings.HasSuffix(in.Name, "/"+name) })
	}
	if i < 0 || name == "" {
		return Input{}, false
	}
	return inputs[i], true
}

// RouteKey is shared by the requests to one route.
func (t Template) RouteKey() string { return t.Method + " " + t.Origin() + t.Route }

// MayWrite reports whether the method is one that may change the target.
func (t Template) MayWrite() bool { return t.Method != http.MethodGet && t.Method != http.MethodHead }
