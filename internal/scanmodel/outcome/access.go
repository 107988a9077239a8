package outcome

// ReachResult says what a user got, beside the first user of the row.
type ReachResult string

// The results.
const (
	Same      ReachResult = "same"
	Different ReachResult = "different"
	Denied    ReachResult = "denied"
)

// Access is one row of the matrix of who can reach what: one request, sent as each user.
type Access struct {
	Method string  `json:"method"`
	Path   string  `json:"path"`
	Public bool    `json:"public" doc:"Whether a stranger gets the same content."`
	Users  []Reach `json:"users" doc:"First the user whose crawl found the request, and last a stranger."`
}

// Reach is one cell of the matrix.
type Reach struct {
	Name   string      `json:"name"`
	Status int         `json:"status"`
	Result ReachResult `json:"result" enum:"same,different,denied" doc:"By content: the first user's, other content, or a refusal."`
}
