package jsanalysis

import (
	"net/http"
	"slices"
	"strings"

	"assay/internal/scanner/memory"
)

const (
	// maxSource is how much of a script is read.
	maxSource = 16 << 20
	// maxListed caps each list of a Result.
	maxListed = 2000
	// maxResultBytes caps them together, since a short script can build many long strings.
	maxResultBytes = 4 << 20
)

// analyser gathers a Result from one script, or from the sources of a source map.
type analyser struct {
	Result
	evaluator

	listed map[listing]bool
	// called holds the places in Calls of each method and address.
	called map[string][]int
	// knownURLs holds the strings whose use is known.
	knownURLs       map[string]bool
	operations      []operation
	graphQLEndpoint string
	withGlobals     bool
}

type listing struct {
	list *[]string
	item string
}

// Read reads JavaScript, and as much as it can of TypeScript, JSX and broken code.
// Text that it makes up for a request carries marker.
func Read(source, marker string) Result {
	r := newAnalyser(marker)
	r.withGlobals = true
	r.read(source)
	return r.finish()
}

func newAnalyser(marker string) *analyser {
	return &analyser{
		evaluator: evaluator{marker: marker, saved: firstSteps, undefined: map[string]bool{}},
		listed:    map[listing]bool{}, called: map[string][]int{}, knownURLs: map[string]bool{},
	}
}

func (r *analyser) read(source string) {
	source = strings.TrimPrefix(source[:min(len(source), maxSource)], "\uFEFF")
	for part, lexed := range parts(source) {
		r.Partial = r.Partial || len(part) < len(source)
		r.readPart(part, lexed)
	}
}

func (r *analyser) readPart(source string, lexed lexSummary) {
	defer memory.ParseNow(lexed.cost + len(source))()
	r.program = index(lexed.syntaxTree(source))
	defer func() { r.program = nil }()
	r.linkMembers()
	r.readRequests()
	for _, specifier := range r.imports {
		r.addModule(specifier)
	}
	for _, call := range r.calls {
		r.resetBudget()
		r.readCall(call)
	}
	for _, a := range r.assignments {
		r.resetBudget()
		r.readAssignment(a)
	}
	for _, read := range r.reads {
		r.addParameter(read.name())
	}
	r.readRouteTables()
	r.readChunks()
	for _, t := range r.strings {
		r.resetBudget()
		r.readString(t)
	}
	for _, comment := range lexed.comments {
		r.readComment(comment)
	}
	r.addQuotedPaths(lexed.rest)
	if r.withGlobals {
		r.readGlobals()
	}
}

func (r *analyser) finish() Result {
	r.sendOperations()
	r.Paths = slices.DeleteFunc(r.Paths, func(path string) bool {
		return slices.ContainsFunc(methods, func(method string) bool { return len(r.called[method+" "+path]) > 0 }) ||
			r.listed[listing{&r.Navigations, path}] || r.listed[listing{&r.Modules, path}] ||
			r.listed[listing{&r.Scripts, path}] || r.listed[listing{&r.Sockets, path}]
	})
	return r.Result
}

func (r *analyser) add(list *[]string, item string) {
	if item != "" && len(*list) < maxListed && !r.listed[listing{list, item}] && r.hasRoom(len(item)) {
		item = strings.Clone(item) // so that the source is not kept for it
		r.listed[listing{list, item}], *list = true, append(*list, item)
	}
}

// hasRoom counts bytes that are added to the result.
func (r *analyser) hasRoom(bytes int) bool {
	if r.size+bytes > maxResultBytes {
		r.Partial = true
		return false
	}
	r.size += bytes
	return true
}

// addAddresses reports whether t gave any.
func (r *analyser) addAddresses(list *[]string, t term) bool {
	addresses := r.addresses(t)
	for _, address := range addresses {
		r.add(list, address)
	}
	return len(addresses) > 0
}

// addCall keeps c unless it repeats a call. A body with a shape replaces one without.
func (r *analyser) addCall(c Call) {
	key := c.Method + " " + c.URL
	shapeless := func(c Call) bool { return c.Body == "" || c.Body == "{}" }
	for _, i := range r.called[key] {
		known := &r.Calls[i]
		if known.Body != c.Body && !shapeless(c) && !shapeless(*known) {
			continue
		}
		if shapeless(*known) && len(c.Body) > len(known.Body) && r.hasRoom(c.size()) {
			known.Body, known.Header = c.Body, c.Header
		}
		// Any name under which a write is made may show that it is dangerous.
		if known.Label == "" || c.Method != http.MethodGet {
			known.Label = joinLabels(known.Label, c.Label)
		}
		return
	}
	if len(r.Calls) < maxListed && r.hasRoom(c.size()) {
		r.called[key], r.Calls = append(r.called[key], len(r.Calls)), append(r.Calls, c)
	}
}
