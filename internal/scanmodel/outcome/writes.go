package outcome

// Effect is what a request is shown to do to the target. The write policy reads nothing else.
type Effect string

// The effects.
const (
	// Read has no sign of acting.
	Read Effect = "read"
	// Open is a GET of an editor, which may make a draft or take a lock.
	Open Effect = "open"
	// Query is a submission that only asks, such as a search.
	Query Effect = "query"
	// Create adds something harmless that carries the scan's marker.
	Create Effect = "create"
	// Own changes or deletes a record that the scan created.
	Own Effect = "own"
	// Change is everything else.
	Change Effect = "change"
)

// Write counts the requests to one route that may have changed the target.
type Write struct {
	Method string `json:"method"`
	URL    string `json:"url"`
	Count  int    `json:"count"`
	Effect Effect `json:"effect,omitempty" enum:"open,query,create,own,change" doc:"What the requests were shown to do."`
}

// Blocked counts the requests to one route that the gate did not send.
type Blocked struct {
	Method string `json:"method"`
	URL    string `json:"url"`
	Rule   string `json:"rule" doc:"The safety rule that refused it: address, scope or writes."`
	Reason string `json:"reason"`
	Count  int    `json:"count"`
	// AllowWrite is empty for what no setting permits, such as logging out.
	AllowWrite string `json:"allow_write,omitempty" doc:"For a route that the write policy holds: the entry of allow_writes that lifts it."`
}

// Records is the account of what a scan added to the target, and what became of it.
type Records struct {
	Created int        `json:"created" doc:"At most this many: every addition counts unless the application plainly refused it."`
	Removed int        `json:"removed" doc:"Those that the scan deleted again, and then no longer found."`
	Left    []Leftover `json:"left,omitempty"`
}

// Leftover is what may remain of the requests to one route.
type Leftover struct {
	Method string `json:"method"`
	URL    string `json:"url"`
	Count  int    `json:"count" doc:"At most this many."`
	Reason string `json:"reason" doc:"What remains, and why."`
}
