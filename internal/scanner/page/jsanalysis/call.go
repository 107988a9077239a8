package jsanalysis

import (
	"cmp"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"assay/internal/scanner/lexicon"
	"assay/internal/scanner/page/formtoken"
	"assay/internal/scanner/redact"
)

const (
	// maxWrappers is how many functions may stand between a caller and the network.
	maxWrappers = 3
	maxLabel    = 200
)

var (
	keyHeader       = lexicon.MustPattern("scripts", "key_header")
	transportHeader = regexp.MustCompile(`(?i)^(?:host|content-length|connection|transfer-encoding)$`)
)

// keepsHeader leaves out credentials, and headers that only a browser may set.
func keepsHeader(name, value string) bool {
	isCredential := redact.MayBeSecretName(name) || formtoken.IsHeader(name) || keyHeader.MatchString(name)
	return !isCredential && !transportHeader.MatchString(name) && httpguts.ValidHeaderFieldName(name) && httpguts.ValidHeaderFieldValue(value)
}

// readRequests finds the script's requests. Each is read as written, and again
// with the arguments of every call to a function that wraps it.
func (r *analyser) readRequests() {
	var others []term
	for _, call := range r.calls {
		r.resetBudget()
		if r.readRequest(call, call.in.label) {
			call.in.function.addRequest(call)
		}
		if len(call.arguments()) > 0 {
			others = append(others, call)
		}
	}
	for range maxWrappers {
		others = slices.DeleteFunc(others, func(call term) bool {
			r.resetBudget()
			wraps := r.readWrapped(call, call.in.label, maxWrappers)
			if wraps {
				call.in.function.addRequest(call)
			}
			return wraps
		})
	}
}

func (f *function) addRequest(call term) {
	if len(f.parameters) > 0 && len(f.requests) < maxAlternatives && !slices.Contains(f.requests, call) {
		f.requests = append(f.requests, call)
	}
}

// readWrapped reports whether call reaches a function that makes requests.
func (r *analyser) readWrapped(call term, label string, depth int) bool {
	wraps := false
	for _, f := range r.frames(call) {
		for _, inner := range f.function.requests {
			if wraps, inner.frame = true, f; r.steps <= 0 {
				break
			}
			if both := joinLabels(label, inner.in.label); depth <= 1 || !r.readWrapped(inner, both, depth-1) {
				r.readRequest(inner, both)
			}
		}
	}
	return wraps
}

func joinLabels(first, second string) string {
	names := strings.Fields(first)
	for name := range strings.FieldsSeq(second) {
		if len(first) < maxLabel && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return strings.Join(names, " ")
}

// readRequest reports whether call is a request, or may be one given other arguments.
func (r *analyser) readRequest(call term, label string) bool {
	q, ok := r.request(call)
	if !ok {
		return false
	}
	addresses := r.addresses(q.url)
	if len(addresses) == 0 {
		r.Interactive = r.Interactive || !q.ambiguous && call.frame == nil && !r.resolvesToRequest(q.url)
		return !q.ambiguous || clientName.MatchString(q.client.name()) || r.base(q) != ""
	}
	base := r.base(q)
	if q.ambiguous && base == "" {
		addresses = slices.DeleteFunc(addresses, func(a string) bool { return !pathLike.MatchString(a) })
	}
	// A wrapper of the script's own is read through, since it may add to the address.
	if len(addresses) == 0 || r.wrapsRequest(call) {
		return false
	}
	r.markKnownURL(q.url)
	if len(q.methods) == 0 {
		q.methods = []string{http.MethodGet}
	}
	for _, address := range addresses {
		for _, method := range q.methods {
			c := r.build(q, method, joinURL(base, address))
			c.Label = label
			r.addCall(c)
		}
	}
	return true
}

func (r *analyser) resolvesToRequest(t term) bool {
	return slices.ContainsFunc(r.resolve(t), func(value term) bool { return value.constructs("Request") })
}

func (r *analyser) wrapsRequest(call term) bool {
	return slices.ContainsFunc(r.frames(call), func(f *frame) bool { return len(f.function.requests) > 0 })
}

func (r *analyser) build(q request, method, address string) Call {
	query := r.pairs(r.option(q.options, "params", "searchParams", "query"))
	c := Call{Method: method, URL: withQuery(address, query), Header: http.Header{}}
	headers := r.option(q.options, "headers")
	fields := r.fields(headers)
	r.Interactive = r.Interactive || headers.expr != nil && len(fields) == 0
	for _, f := range fields {
		switch value := r.text(f.value); {
		case value != "" && keepsHeader(f.name, value):
			c.Header.Set(f.name, value)
		case (value == "" || strings.Contains(value, Placeholder)) && keepsHeader(f.name, ""):
			c.Header.Set(f.name, "")
			r.Interactive = true
		}
	}
	stated := cmp.Or(c.Header.Get("Content-Type"), r.text(r.option(q.options, "contentType")))
	c.Header.Del("Content-Type")
	if strings.HasPrefix(stated, formType) {
		q.objectType = formType
	}
	var b body
	switch {
	case method == http.MethodGet || method == http.MethodHead:
		if b = r.body(q.data, formType); b.contentType == formType {
			c.URL = withQuery(c.URL, b.content)
		}
		return c
	case q.upload:
		name := r.text(r.option(q.options, "itemAlias", "paramName", "fieldName"))
		b = r.multipart(r.fields(r.option(q.options, "formData", "additionalParameter")), cmp.Or(name, "file"))
	default:
		b = r.body(q.data, q.objectType)
	}
	if b.content != "" && len(b.content) <= maxText {
		isMultipart := strings.HasPrefix(b.contentType, "multipart/") || strings.HasPrefix(stated, "multipart/")
		if stated != "" && httpguts.ValidHeaderFieldValue(stated) && !isMultipart {
			b.contentType = stated
		}
		c.Body = b.content
		c.Header.Set("Content-Type", b.contentType)
	}
	return c
}
