package api

import (
	"encoding/json"
	"net/http"

	"assay/internal/domain/account"
	"assay/internal/platform/problem"
	"assay/internal/transport/api/wire"
)

// exchange is one request and its reply.
type exchange struct {
	writer  http.ResponseWriter
	request *http.Request
	id      string
	caller  account.Caller
	// base is where the sender reaches this service.
	base string
	// status is what was answered, and 0 until then.
	status int
}

// statuses is the one place where problems become HTTP.
var statuses = map[problem.Code]int{
	problem.Validation:          http.StatusBadRequest,
	problem.InvalidTarget:       http.StatusBadRequest,
	problem.InvalidState:        http.StatusBadRequest,
	problem.Unauthorized:        http.StatusUnauthorized,
	problem.Forbidden:           http.StatusForbidden,
	problem.TargetNotAuthorized: http.StatusForbidden,
	problem.NotFound:            http.StatusNotFound,
	problem.PayloadTooLarge:     http.StatusRequestEntityTooLarge,
	problem.RateLimited:         http.StatusTooManyRequests,
	problem.Internal:            http.StatusInternalServerError,
}

// StatusOf gives the HTTP status of a problem.
func StatusOf(code problem.Code) int { return statuses[code] }

// SetUsualHeaders sets those of every reply, the dashboard's too. Secure says that the sender came by HTTPS.
func SetUsualHeaders(header http.Header, requestID string, secure bool) {
	header.Set("X-Request-Id", requestID)
	header.Set("Cache-Control", "no-store")
	header.Set("X-Content-Type-Options", "nosniff")
	if secure {
		header.Set("Strict-Transport-Security", "max-age=31536000")
	}
}

func (x *exchange) fail(err error) {
	known := problem.Shown(err, x.id)
	header := x.writer.Header()
	if known.Code == problem.Unauthorized {
		header.Set("WWW-Authenticate", "Bearer")
	}
	if known.Code == problem.RateLimited && header.Get("Retry-After") == "" {
		header.Set("Retry-After", "60")
	}
	_ = x.sendJSON(statuses[known.Code], wire.Envelope[struct{}]{Error: known, Meta: wire.Meta{RequestID: x.id}}) // strings always encode
}

func succeed[Data any](x *exchange, status int, data *Data, pagination *wire.Pagination) error {
	return x.sendJSON(status, wire.Envelope[*Data]{Success: true, Data: data, Pagination: pagination, Meta: wire.Meta{RequestID: x.id}})
}

func (x *exchange) sendJSON(status int, value any) error {
	body, err := json.Marshal(value)
	if err != nil {
		return err
	}
	x.send(status, "application/json", append(body, '\n'))
	return nil
}

func (x *exchange) send(status int, contentType string, body []byte) {
	x.status = status
	x.writer.Header().Set("Content-Type", contentType)
	x.writer.WriteHeader(status)
	_, _ = x.writer.Write(body) // it fails only when the client has gone
}
