package jsanalysis

import (
	"net/http"
	"slices"
	"strings"
)

const (
	// maxSource is how much of a script is read.
	maxSource = 16 << 20
	// maxListed caps each list of a Reading.
	maxListed = 2000
)

// reader gathers a Reading from one script, or from the sources of a source map.
type reader struct {
	Reading
	evaluator

	listed map[listing]bool
	// called holds the places in Calls of each method and address.
	called map[string][]int
	// spent holds the strings whose use is known.
	spent           map[string]bool
	operations      []operation
	graphQLEndpoint string
}

type listing struct {
	list *[]string
	item string
}

// Read reads JavaScript, and as much as it can of TypeScript, JSX and broken code.
// Text that it makes up for a request carries marker.
func Read(source, marker string) Reading {
	r := newReader(marker)
	r.read(source)
	return r.finish()
}

func newReader(marker string) *reader {
	return &reader{
		evaluator: evaluator{marker: marker, saved: firstSteps},
		listed:    map[listing]bool{}, called: map[string][]int{}, spent: map[string]bool{},
	}
}

func (r *reader) read(source string) {
	source = strings.TrimPrefix(source[:min(len(source), maxSource)], "\uFEFF")
	lexed := surveyOf(source)
	r.program = index(lexed.syntaxTree(source))
	r.link()
	r.readRequests()
	for _, specifier := range r.imports {
		r.addModule(specifier)
	}
	for _, call := range r.calls {
		r.begin()
		r.readCall(call)
	}
	for _, a := range r.assignments {
		r.begin()
		r.readAssignment(a)
	}
	for _, read := range r.reads {
		r.addParameter(read.name())
	}
	r.readRouteTables()
	r.readChunks()
	for _, t := range r.strings {
		r.begin()
		r.readString(t)
	}
	for _, comment := range lexed.comments {
		r.readComment(comment)
	}
	r.guessQuoted(lexed.rest)
}

func (r *reader) finish() Reading {
	r.sendOperations()
	r.Paths = slices.DeleteFunc(r.Paths, func(path string) bool {
		return slices.ContainsFunc(methods, func(method string) bool { return len(r.called[method+" "+path]) > 0 }) ||
			r.listed[listing{&r.Navigations, path}] || r.listed[listing{&r.Modules, path}] ||
			r.listed[listing{&r.Scripts, path}] || r.listed[listing{&r.Sockets, path}]
	})
	return r.Reading
}

func (r *reader) add(list *[]string, item string) {
	if key := (listing{list, item}); item != "" && len(*list) < maxListed && !r.listed[key] {
		r.listed[key], *list = true, append(*list, item)
	}
}

// addAddresses reports whether t gave any.
func (r *reader) addAddresses(list *[]string, t term) bool {
	addresses := r.addresses(t)
	for _, address := range addresses {
		r.add(list, address)
	}
	return len(addresses) > 0
}

// addCall keeps c unless it repeats a call. A body with a shape replaces one without.
func (r *reader) addCall(c Call) {
	key := c.Method + " " + c.URL
	shapeless := func(c Call) bool { return c.Body == "" || c.Body == "{}" }
	for _, i := range r.called[key] {
		known := &r.Calls[i]
		if known.Body != c.Body && !shapeless(c) && !shapeless(*known) {
			continue
		}
		if shapeless(*known) && len(c.Body) > len(known.Body) {
			known.Body, known.Header = c.Body, c.Header
		}
		// Any name under which a write is made may show that it is dangerous.
		if known.Label == "" || c.Method != http.MethodGet {
			known.Label = joinLabels(known.Label, c.Label)
		}
		return
	}
	if len(r.Calls) < maxListed {
		r.called[key], r.Calls = append(r.called[key], len(r.Calls)), append(r.Calls, c)
	}
}
