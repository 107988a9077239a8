// Package wire holds the API's replies as they travel. The server, its
// OpenAPI document and the client are all built from these types.
package wire

import "assay/internal/platform/problem"

// Envelope wraps every JSON reply.
type Envelope[Data any] struct {
	Success    bool           `json:"success"`
	Data       Data           `json:"data,omitzero"`
	Error      *problem.Error `json:"error,omitempty"`
	Pagination *Pagination    `json:"pagination,omitempty"`
	Meta       Meta           `json:"meta"`
}

// Meta is about the exchange itself.
type Meta struct {
	RequestID string `json:"request_id"`
}

// Pagination places a page in its list.
type Pagination struct {
	Page       int `json:"page"`
	Limit      int `json:"limit"`
	Total      int `json:"total"`
	TotalPages int `json:"total_pages"`
}

// Deleted confirms a deletion.
type Deleted struct {
	ID      string `json:"id"`
	Deleted bool   `json:"deleted"`
}

// Health says that the service answers.
type Health struct {
	Status  string `json:"status" enum:"ok"`
	Version string `json:"version"`
}

// list keeps an empty list from travelling as null.
func list[T any](items []T) []T {
	if items == nil {
		return []T{}
	}
	return items
}

// The limits on the size of a request's body.
const (
	MaxBody = 256 << 10
	// MaxScanBody is for POST /scans, which can hold an API description and a baseline.
	MaxScanBody = 4 << 20
)
