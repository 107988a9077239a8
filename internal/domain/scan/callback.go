package scan

import (
	"context"
	"errors"
	"net/url"
	"strings"
	"time"

	"assay/internal/platform/ids"
	"assay/internal/platform/netguard"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
)

// CallbackPath begins the addresses that a target's server is asked to fetch.
const CallbackPath = "/callback/"

const callbackLife = 10 * time.Minute

// Callbacks issues one-time addresses of this service.
type Callbacks struct{ service Service }

// CallbacksFor gives false when the service has no address that the authorisation's target could reach.
func (s Service) CallbacksFor(a Authorisation) (Callbacks, bool) {
	base, err := url.Parse(s.CallbackURL)
	if err != nil || base.Host == "" || (netguard.IsLoopback(base.Hostname()) && !netguard.IsLoopback(a.Start.Host)) {
		return Callbacks{}, false
	}
	return Callbacks{s}, true
}

// CheckCallbackURL accepts "", and the origin at which targets reach the service.
func CheckCallbackURL(text string) error {
	u, err := url.Parse(text)
	if text != "" && (err != nil || u.Host == "" || (u.Scheme != "http" && u.Scheme != "https") || u.RawQuery != "" || u.User != nil) {
		return errors.New("must be the http or https address at which targets reach this service, such as https://assay.example.com")
	}
	return nil
}

// callbackKey names a row whose value says whether the address was requested.
func callbackKey(token string) table.Key {
	return table.Key{Partition: "callback#" + ids.Digest(token), Sort: "called"}
}

// Issue gives an address that has never been used.
func (c Callbacks) Issue(ctx context.Context) (string, error) {
	token := ids.Secret()
	row := table.NewRecord(callbackKey(token), false)
	row.ExpiresAt = c.service.Now().Add(callbackLife)
	return strings.TrimRight(c.service.CallbackURL, "/") + CallbackPath + token, c.service.Table.Write(ctx, row.Overwrite())
}

// Called reports whether an address from Issue has been requested.
func (c Callbacks) Called(ctx context.Context, address string) (bool, error) {
	row, err := table.LoadOrNew[bool](ctx, c.service.Table, callbackKey(address[strings.LastIndex(address, "/")+1:]))
	return row.Value, err
}

// NoteCallback records the first request for an issued address. It needs no caller, and stores nothing of the request.
func (s Service) NoteCallback(ctx context.Context, token string) error {
	row, err := table.LoadOrNew[bool](ctx, s.Table, callbackKey(token))
	if err != nil {
		return err
	}
	if !row.Exists() || row.Value {
		return problem.New(problem.NotFound, "the address is wrong, has expired or was used before")
	}
	row.Value = true
	return s.Table.Write(ctx, row.Overwrite())
}
