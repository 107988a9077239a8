package jsanalysis

import (
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"assay/internal/scanner/lexicon"
)

var (
	clientName   = regexp.MustCompile(`(?i)^(?:\$|jquery|axios|[$_]?http(?:client)?|superagent|ky)$`)
	uploadOption = lexicon.MustPattern("scripts", "upload_helper")
	methods      = []string{http.MethodGet, http.MethodHead, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete}
)

// request is a call as the script writes it.
type request struct {
	// methods is empty for GET.
	methods            []string
	url, data, options term
	// client may hold a base address.
	client term
	// objectType is how the library encodes a plain object.
	objectType string
	// ambiguous marks a call that is a request only if it is given something like an address.
	ambiguous bool
	upload    bool
}

// request recognises the calls of browsers' and libraries' HTTP clients.
func (r *analyser) request(call term) (request, bool) {
	callee, first := call.callee(), call.argument(0)
	if first.expr == nil {
		return request{}, false
	}
	owner := callee.owner()
	switch name := callee.name(); name {
	case "fetch", "$fetch", "Request", "ajax", "axios":
		q := r.withOptions(call, first, call.argument(1))
		// Caches and data sources have a fetch too.
		q.ambiguous = name == "fetch" && owner.expr != nil && !isWindow(owner.expr) && owner.name() != "self"
		return q, true
	case "request":
		if methods := r.methods(first); len(methods) > 0 {
			q := r.withOptions(call, call.argument(1), call.argument(2))
			q.methods = methods
			return q, true
		}
		q := r.withOptions(call, first, call.argument(1))
		q.ambiguous = true
		return q, true
	case "open":
		q := request{methods: r.methods(first), url: call.argument(1), objectType: formType}
		q.data, q.options = r.sent(call)
		return q, len(q.methods) > 0 || q.url.expr != nil && q.data.expr != nil
	case "sendBeacon":
		return request{methods: []string{http.MethodPost}, url: first, data: call.argument(1), objectType: formType}, true
	case "EventSource":
		return request{url: first}, true
	case "get", "getJSON", "head", "delete", "del", "post", "put", "patch", "load":
		return r.withVerb(call, name), owner.expr != nil && (name != "load" || isJQuery(owner.callee()))
	}
	return r.withURLOption(call)
}

func (r *analyser) methods(t term) []string {
	var found []string
	for _, text := range r.texts(t) {
		if method := strings.ToUpper(text); slices.Contains(methods, method) {
			found = append(found, method)
		}
	}
	return found
}

func isJQuery(t term) bool { return t.name() == "$" || t.name() == "jQuery" }

// withOptions reads f(url, options) and f({url, ...options}).
func (r *analyser) withOptions(call, address, options term) request {
	q := request{url: address, options: options, client: call.callee(), objectType: jsonType}
	if named := r.option(address, "url"); named.expr != nil && options.expr == nil {
		q.url, q.options = named, address
	}
	switch callee := call.callee(); callee.name() {
	case "ajax":
		q.objectType = formType
	case "request":
		q.client = callee.owner()
	}
	q.methods = r.methods(r.option(q.options, "method", "type"))
	q.data = r.option(q.options, "body", "data", "json")
	return q
}

// withVerb reads client.get(url, options) and client.post(url, data, options).
func (r *analyser) withVerb(call term, verb string) request {
	owner := call.callee().owner()
	q := request{url: call.argument(0), client: owner, objectType: jsonType, ambiguous: !clientName.MatchString(owner.name())}
	switch verb {
	case "getJSON", "load":
	case "del":
		q.methods = []string{http.MethodDelete}
	default:
		q.methods = []string{strings.ToUpper(verb)}
	}
	switch {
	case isJQuery(owner) || verb == "getJSON":
		q.data, q.objectType = call.argument(1), formType
	case verb == "post" || verb == "put" || verb == "patch":
		q.data, q.options = call.argument(1), call.argument(2)
	default:
		q.options = call.argument(1)
		q.data = r.option(q.options, "body", "data")
	}
	return q
}

// withURLOption recognises, by their options, clients and upload helpers whose names are minified.
func (r *analyser) withURLOption(call term) (request, bool) {
	for i := range min(len(call.arguments()), 2) {
		options := call.argument(i)
		if _, literal := options.expr.(*js.ObjectExpr); !literal {
			continue
		}
		q := r.withOptions(call, r.option(options, "url"), options)
		q.ambiguous = true
		if q.url.expr == nil && i == 1 && len(q.methods) > 0 && len(r.frames(call)) == 0 {
			q.url = call.argument(0)
			return q, true
		}
		if q.url.expr == nil {
			continue
		}
		q.upload = uploadOption.MatchString(call.callee().name()) ||
			call.constructs(call.callee().name()) && slices.ContainsFunc(r.names[options.expr], uploadOption.MatchString)
		if q.upload && len(q.methods) == 0 {
			q.methods = []string{http.MethodPost}
		}
		return q, len(q.methods) > 0 || clientName.MatchString(call.callee().name())
	}
	return request{}, false
}

// sendWindow is how many calls after an XMLHttpRequest's open its send is looked for.
const sendWindow = 100

// sent gives the data and the headers of the XMLHttpRequest that open opens.
func (r *analyser) sent(open term) (data, options term) {
	start, _ := slices.BinarySearchFunc(r.calls, open.order+1, func(t term, order int) int { return t.order - order })
	headers, holder := &js.ObjectExpr{}, &js.ObjectExpr{}
	for _, call := range r.calls[start:min(len(r.calls), start+sendWindow)] {
		call.frame = open.frame
		if call.callee().owner().name() != open.callee().owner().name() {
			continue
		}
		name := call.callee().name()
		if name == "send" {
			data = call.argument(0)
		} else if header := r.text(call.argument(0)); name == "setRequestHeader" && header != "" {
			r.setMember(headers, header, call.argument(1))
		}
		if name == "send" || name == "open" {
			break
		}
	}
	r.setMember(holder, "headers", open.at(headers))
	return data, open.at(holder)
}

// base gives the base address of a client made by create({baseURL}), or given one later.
func (r *analyser) base(q request) string {
	holders := []term{q.options, r.option(q.client, "defaults")}
	for _, client := range r.resolve(q.client) {
		holders = append(holders, client.argument(0))
	}
	for _, holder := range holders {
		if found := r.addresses(r.option(holder, "baseURL", "baseUrl", "prefixUrl")); len(found) > 0 {
			return found[0]
		}
	}
	return ""
}
