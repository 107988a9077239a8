package xxe_test

import (
	"context"
	"io"
	"net/http"
	"regexp"
	"strconv"
	"sync"
	"testing"

	"assay/internal/engine/check/checktest"
	"assay/internal/engine/check/xxe"
)

// callback records the addresses that a handler would have fetched.
type callback struct {
	issued  int
	fetched sync.Map
}

func (c *callback) Issue(context.Context) (string, error) {
	c.issued++
	return "http://callback.invalid/" + strconv.Itoa(c.issued), nil
}

func (c *callback) Called(_ context.Context, address string) (bool, error) {
	_, called := c.fetched.Load(address)
	return called, nil
}

func TestParserThatShowsNothing(t *testing.T) {
	for name, c := range map[string]struct {
		fetches string
		flawed  bool
	}{
		"general entities":        {`^<\?xml[^>]*><!DOCTYPE a \[<!ENTITY e SYSTEM "(.*?)">\]>.*&e;`, true},
		"only parameter entities": {`<!ENTITY % p SYSTEM "(.*?)"> %p;`, true},
		"any address in the body": {`(http://[\w./]+)`, false},
		"nothing":                 {`(\z.)`, false},
	} {
		t.Run(name, func(t *testing.T) {
			calls, pattern := new(callback), regexp.MustCompile(c.fetches)
			target := checktest.Serve(t, func(_ http.ResponseWriter, r *http.Request) {
				body, _ := io.ReadAll(r.Body)
				if m := pattern.FindSubmatch(body); m != nil {
					calls.fetched.Store(string(m[1]), true)
				}
			})
			target.Env.Callback = calls
			checktest.Expect(t, target.Endpoint(xxe.Check(), target.Post("/stock", "text/xml", `<?xml version="1.0"?><a><b>1</b></a>`)), c.flawed)
		})
	}
}
