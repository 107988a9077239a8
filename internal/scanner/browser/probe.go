package browser

import "assay/internal/scanner/gate/session"

// Probe loads a page with values in the places that its scripts read, and traces them.
// Each is a fresh load, and adds one Trace to the result. After loading, the
// page can send only reads. A job with a Probe gives the session no cookies.
type Probe struct {
	URL string `json:"url"`
	// Markers are the words to trace. Each is also a function in the pages in scope,
	// and the browser itself answers for every host under MARKER.invalid.
	Markers []string `json:"markers"`

	Referrer   string `json:"referrer,omitempty"`
	WindowName string `json:"window_name,omitempty"`
	// Cookie is what scripts find as the value of any cookie. It is never sent as one.
	Cookie  string           `json:"cookie,omitempty"`
	Storage []session.Stored `json:"storage,omitempty"`
	// Typed is entered in each text field, whose form is then submitted.
	Typed string `json:"typed,omitempty"`
	// Message is posted from a host of the first marker, alone and in the shapes that the page's listeners suggest.
	Message string `json:"message,omitempty"`
}

// Trace is what became of a Probe. A page can forge any of it.
type Trace struct {
	// Loaded is false when the address gave no page.
	Loaded bool `json:"loaded"`
	// Ran lists the markers whose functions were called.
	Ran   []string `json:"ran,omitempty"`
	Flows []Flow   `json:"flows,omitempty"`
	// Filtered lists the markers whose text a script searched for a "<".
	Filtered []string `json:"filtered,omitempty"`
	Reads    []Read   `json:"reads,omitempty"`
	// Blocked is set when the page's Content Security Policy stopped a script.
	Blocked bool `json:"blocked,omitempty"`
}

// Sink is a sort of place where a text can do harm.
type Sink string

// The sinks.
const (
	Markup Sink = "markup"
	Code   Sink = "code"
	// Handler is an event handler's attribute on an element of the page.
	Handler Sink = "handler"
	// ScriptAddress is where a script, or the base of the page's addresses, comes from.
	ScriptAddress Sink = "script_address"
	// Embedded is the address of an object, a style sheet or an import.
	Embedded Sink = "embedded"
	// Link is the address of a link, form, frame or new window.
	Link Sink = "link"
	// Fetched is the address of a script's request.
	Fetched Sink = "fetched"
	// Departure is an address for which a script left the page.
	Departure Sink = "departure"
)

// Flow is one arrival of a marker in a sink.
type Flow struct {
	Marker string `json:"marker"`
	Sink   Sink   `json:"sink"`
	// Name is the browser's for the sink, such as "Element innerHTML".
	Name string `json:"name"`
	// Before and After are the nearest text on each side of the marker.
	Before string `json:"before"`
	After  string `json:"after"`
	// Script is the address of the script that did it, where that is known.
	Script string `json:"script,omitempty"`
}

// Source is a sort of place from which a page takes values.
type Source string

// The sources whose use shows.
const (
	Parameter      Source = "parameter"
	Cookies        Source = "cookies"
	LocalStorage   Source = "localStorage"
	SessionStorage Source = "sessionStorage"
	Fields         Source = "fields"
	Messages       Source = "messages"
)

// Read says that a page uses a source. Name is that of a parameter or a key.
type Read struct {
	Source Source `json:"source"`
	Name   string `json:"name,omitempty"`
}
