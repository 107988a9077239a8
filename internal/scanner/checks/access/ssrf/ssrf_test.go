package ssrf_test

import (
	"context"
	"crypto/rand"
	"net/http"
	"sync"
	"testing"

	"assay/internal/scanner/check/checktest"
	"assay/internal/scanner/checks/access/ssrf"
)

// callbacks stands in for the service's one-time addresses. Nothing connects to them.
type callbacks struct{ called sync.Map }

func (*callbacks) Issue(context.Context) (string, error) {
	return "http://callback.invalid/" + rand.Text(), nil
}

func (c *callbacks) Called(_ context.Context, address string) (bool, error) {
	_, called := c.called.Load(address)
	return called, nil
}

func TestFetchedAddress(t *testing.T) {
	var service callbacks
	sound := checktest.Page("<p>Preview", "")
	checktest.Verify(t, checktest.Case{
		Check: ssrf.Check(), Path: "/preview?url=https://books.invalid/", Sound: sound,
		Flawed: func(w http.ResponseWriter, r *http.Request) {
			service.called.Store(r.FormValue("url"), true)
			sound(w, r)
		},
		Prepare: func(target *checktest.Target) { target.Env.Callback = &service },
	})
}
