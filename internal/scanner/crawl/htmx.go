package crawl

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"assay/internal/scanner/endpoint"
)

const (
	// maxIncludes bounds the selectors of one hx-include, and maxPageFields the fields that they are tried on.
	maxIncludes   = 8
	maxPageFields = 500
)

// htmxSettings are the attributes that an element hands down to those within it.
type htmxSettings struct {
	include, params, encoding string
	confirms                  bool
	// values and headers hold the JSON objects of the element and its ancestors, outermost first.
	values, headers []string
}

func (e element) hx(name string) string { return cmp.Or(e.Get("hx-"+name), e.Get("data-hx-"+name)) }

// within gives the settings that are in force in a child element.
func (s htmxSettings) within(e element) htmxSettings {
	add := func(objects []string, object string) []string {
		if len(objects) >= maxIncludes || len(object) > maxURLLength {
			return objects
		}
		return append(slices.Clip(objects), object)
	}
	for _, a := range e.Attributes {
		switch strings.TrimPrefix(a.Key, "data-") {
		case "hx-include":
			s.include = a.Val
		case "hx-params":
			s.params = a.Val
		case "hx-encoding":
			s.encoding = a.Val
		case "hx-confirm", "hx-prompt":
			s.confirms = a.Val != "unset"
		case "hx-vals":
			s.values = add(s.values, a.Val)
		case "hx-headers":
			s.headers = add(s.headers, a.Val)
		}
	}
	return s
}

// htmxCall gives the request that the element's own attribute names.
func (e element) htmxCall() (method, ref string, found bool) {
	for _, a := range e.Attributes {
		verb, isHtmx := strings.CutPrefix(strings.TrimPrefix(a.Key, "data-"), "hx-")
		if isHtmx && slices.Contains(callMethods, strings.ToUpper(verb)) {
			ref, _, _ = strings.Cut(strings.TrimSpace(a.Val), "#")
			return strings.ToUpper(verb), ref, true
		}
	}
	return "", "", false
}

// bareCall gives the element's request without any fields.
func (n *node) bareCall() link {
	method, ref, _ := n.htmxCall()
	header := http.Header{"Hx-Request": {"true"}}
	for name, value := range membersOf(n.htmx.headers) {
		if httpguts.ValidHeaderFieldName(name) {
			header.Set(name, value)
		}
	}
	l := link{ref: ref, method: method, header: withoutCredentials(header), label: n.warning(), call: true}
	if n.htmx.confirms {
		l.label = endpoint.Confirmed + " "
	}
	if n.trigger != nil && n.trigger.node == n {
		l.label += n.trigger.label()
	} else {
		l.label += n.caption()
	}
	return l
}

// htmxRequests gives what htmx sends for the trigger: for a form, one request for each button.
func (t *trigger) htmxRequests(fields []*control, marker string) []link {
	call := t.bareCall()
	if placeholder.MatchString(call.ref) {
		return nil
	}
	f := t.htmxForm(call.method, fields)
	if t.tag != "form" {
		// A search's markup vouches for its field and its first button, and the others may do anything.
		isFirst := t.isField() && (t.form == nil || t.control.kind == "search") || t.form != nil && t.form.buttons()[0] == t.control
		return []link{t.htmxRequest(call, f, cmp.Or(t.control, &control{}), t.label(), isFirst, marker)}
	}
	var links []link
	for i, button := range t.form.buttons() {
		if _, _, hasOwn := button.htmxCall(); !hasOwn {
			links = append(links, t.htmxRequest(call, f, button, button.label(), i == 0, marker))
		}
	}
	return links
}

func (t *trigger) htmxRequest(l link, f *form, button *control, label string, isFirst bool, marker string) link {
	if strings.HasPrefix(l.label, endpoint.Confirmed) || button.warning() != "" {
		label = endpoint.Confirmed + " " + label
	}
	l.label, l.form, l.control = label, f, f.evidence(button, isFirst)
	if l.method == http.MethodGet && !l.control.Fillable && t.tag != "form" {
		l.control = endpoint.Control{Button: t.tag != "a" && (t.control != nil || t.hx("trigger") == "")}
	}
	entries := slices.DeleteFunc(f.entries(button, marker), func(e endpoint.Entry) bool { return !t.htmx.sends(e.Name) })
	switch inQuery := l.method == http.MethodGet || l.method == http.MethodDelete; {
	case len(entries) == 0:
	case inQuery && l.ref == "":
		l.query = entries.URLEncoded()
	case inQuery && strings.Contains(l.ref, "?"):
		l.ref += "&" + entries.URLEncoded()
	case inQuery:
		l.ref += "?" + entries.URLEncoded()
	case strings.EqualFold(cmp.Or(t.htmx.encoding, t.Get("enctype")), "multipart/form-data"):
		l.contentType, l.body = endpoint.MultipartType, entries.Multipart()
	default:
		l.contentType, l.body = endpoint.FormType, entries.URLEncoded()
	}
	return l
}

// htmxForm gathers the fields that go with the trigger: its form's unless it only gets, its own, and those that it includes.
func (t *trigger) htmxForm(method string, fields []*control) *form {
	f := &form{}
	if t.form != nil && (t.tag == "form" || method != http.MethodGet) {
		f = t.form.with()
	}
	included := t.included(fields)
	if t.control != nil {
		included = append([]*control{t.control}, included...)
	}
	for _, c := range included {
		if !slices.Contains(f.controls, c) {
			f.controls = append(f.controls, c)
		}
	}
	values := membersOf(t.htmx.values)
	var hidden []*control
	for _, name := range slices.Sorted(maps.Keys(values)) {
		hidden = append(hidden, hiddenField(name, values[name]))
	}
	return f.with(hidden...)
}

// included gives the fields that hx-include selects, or that lie in what it selects.
func (t *trigger) included(fields []*control) []*control {
	var included []*control
	selectors := strings.Split(t.htmx.include, ",")
	for _, text := range selectors[:min(len(selectors), maxIncludes)] {
		words := strings.Fields(text)
		if len(words) == 0 {
			continue
		}
		last := parseSelector(words[len(words)-1])
		selects := func(n *node) bool { return n.closest(last.matches) != nil }
		switch words[0] {
		case "this":
			owner := t.closest(func(n *node) bool { return n.hx("include") != "" })
			selects = func(n *node) bool { return n.isWithin(owner) }
		case "closest":
			ancestor := t.closest(last.matches)
			selects = func(n *node) bool { return n.isWithin(ancestor) }
		case "find":
			selects = func(n *node) bool { return n.isWithin(t.node) && n.closest(last.matches) != nil }
		default:
			if outer := parseSelector(words[0]); len(words) > 1 && words[0] != "next" && words[0] != "previous" {
				selects = func(n *node) bool { return n.closest(last.matches).closest(outer.matches) != nil }
			}
		}
		for _, c := range fields {
			if selects(c.place) {
				included = append(included, c)
			}
		}
	}
	return included
}

// sends reports whether hx-params lets a field through.
func (s htmxSettings) sends(name string) bool {
	list, excludes := strings.CutPrefix(strings.TrimSpace(s.params), "not ")
	if list == "" || list == "*" || list == "unset" {
		return true
	}
	return excludes != slices.ContainsFunc(strings.Split(list, ","), func(listed string) bool { return strings.TrimSpace(listed) == name })
}

// membersOf merges JSON objects. One that a script computes is no JSON, and is left out.
func membersOf(objects []string) map[string]string {
	merged := map[string]string{}
	for _, object := range objects {
		if object = strings.TrimSpace(object); !strings.HasPrefix(object, "{") {
			object = "{" + object + "}"
		}
		var members map[string]json.RawMessage
		if json.Unmarshal([]byte(object), &members) != nil {
			continue
		}
		for name, raw := range members {
			var text string
			if json.Unmarshal(raw, &text) != nil {
				text = string(raw)
			}
			merged[name] = text
		}
	}
	return merged
}
