// Package jsanalysis reads what a script would ask of its site, without running it.
package jsanalysis

import (
	"net/http"
	"strings"
)

// Placeholder stands, in an address, for a part that is known only when the script runs.
const Placeholder = "\x00"

// Result is what one script holds. Addresses are as written, so they may be
// relative, and each list is capped and free of repeats.
type Result struct {
	Calls []Call
	// Navigations are addresses that the script loads as pages, or gives to an element.
	Navigations []string
	// Routes are the paths of a client-side router. A parameter is a Placeholder.
	Routes []string
	// Imports are further scripts. Modules resolve against the script's own
	// address; Scripts, such as workers and a bundler's chunks, against the page's.
	Modules, Scripts []string
	// Sockets are the addresses of WebSockets.
	Sockets []string
	// Markup holds strings that look like HTML with a link or a form.
	Markup []string
	// Paths are other strings, in comments too, that only look like addresses.
	Paths []string
	// Parameters are the names that the script reads from its page's query or fragment.
	Parameters []string
	// Globals are the constants that it defines for other scripts, and Undefined, sorted, the globals that it expects of them.
	Globals   Globals
	Undefined []string
	// SourceMap is the address in a sourceMappingURL comment.
	SourceMap string
	// Interactive is set when the script listens for a user's events, or builds markup,
	// navigates or makes requests in ways that only running it can show.
	Interactive bool
	// Partial is set when the script was too large to be read as one, or gave more than a result holds.
	Partial bool

	// size is the bytes of the lists.
	size int
}

// Call is a request that the script makes.
type Call struct {
	Method string
	URL    string
	// Header has Content-Type when there is a Body. A value that only the running script knows is empty.
	Header http.Header
	// Body has the shape that the script gives it, with examples for unknown values.
	Body string
	// Label is the name of the function that makes the call, which the write policy reads.
	Label string
}

func (c Call) size() int {
	size := len(c.URL) + len(c.Body) + len(c.Label)
	for name, values := range c.Header {
		size += len(name) + len(strings.Join(values, ""))
	}
	return size
}

// bytes is about what it takes to keep the result.
func (r Result) bytes() int {
	const itemBytes = 64
	size := r.size + len(r.SourceMap) + itemBytes*(len(r.Undefined)+len(r.Calls)+len(r.Paths))
	for name, value := range r.Globals {
		size += len(name) + len(value)
	}
	return size
}
