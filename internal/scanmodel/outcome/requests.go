package outcome

import "time"

// The limits of a RequestLog.
const (
	// MaxLoggedReadBytes bounds the entries of reads and queries.
	MaxLoggedReadBytes = 1 << 20
	// MaxLoggedWriteBytes bounds those of all other requests.
	MaxLoggedWriteBytes = 1 << 20
	// MaxLoggedText is where a request's address, and its body, are cut.
	MaxLoggedText = 2 << 10
)

// RequestLog lists the requests that a scan sent, in order, until its limits are met.
type RequestLog struct {
	Entries []SentRequest `json:"entries"`
	// OmittedReads and OmittedWrites count the requests past the limits.
	OmittedReads  int `json:"omitted_reads,omitempty"`
	OmittedWrites int `json:"omitted_writes,omitempty"`
}

// SentRequest is one request, redacted, with the outline of its reply.
type SentRequest struct {
	At     time.Time `json:"at"`
	Method string    `json:"method"`
	URL    string    `json:"url"`
	// Headers are those that the request had of its own. Credentials, and what the gate adds to every request, are left out.
	Headers map[string]string `json:"headers,omitempty"`
	Body    string            `json:"body,omitempty"`
	Effect  Effect            `json:"effect"`
	// Status is 0 when there was no reply.
	Status     int           `json:"status,omitempty"`
	MediaType  string        `json:"media_type,omitempty"`
	ReplyBytes int           `json:"reply_bytes,omitempty"`
	Elapsed    time.Duration `json:"elapsed,omitempty"`
}
