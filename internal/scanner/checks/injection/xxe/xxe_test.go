package xxe_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check"
	"assay/internal/scanner/check/checktest"
	"assay/internal/scanner/checks/injection/xxe"
	"assay/internal/scanner/gate"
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
			checktest.Expect(t, target.Endpoint(xxe.Check(), target.Post("/search", "text/xml", `<?xml version="1.0"?><a><b>1</b></a>`)), c.flawed)
		})
	}
}

func TestXMLInsideAField(t *testing.T) {
	for _, resolves := range []bool{true, false} {
		calls, entity := new(callback), regexp.MustCompile(`^<!DOCTYPE a \[<!ENTITY e SYSTEM "(.*?)">\]><a><b>\w+&e;`)
		target := checktest.Serve(t, func(_ http.ResponseWriter, r *http.Request) {
			if m := entity.FindStringSubmatch(r.FormValue("doc")); m != nil && resolves {
				calls.fetched.Store(m[1], true)
			}
		})
		target.Env.Callback = calls
		form := target.Post("/search", "application/x-www-form-urlencoded", "doc=%3Ca%3E%3Cb%3E1%3C/b%3E%3C/a%3E")
		form.Derives = true
		form.Inputs = form.Parameters()
		checktest.Expect(t, target.Endpoint(xxe.Check(), form), resolves)
	}
}

var fileEntity = regexp.MustCompile(`SYSTEM "file://(.*?)"`)

func TestOnlyAQueryIsGivenASystemFile(t *testing.T) {
	disk := map[string]string{"/etc/passwd": "root:x:0:0:root:/root:/bin/sh", "/dev/null": ""}
	for _, c := range []struct {
		route string
		opens bool
		kind  string
	}{{"/search", true, "xxe-file"}, {"/import", true, "xxe-open"}, {"/import", false, ""}} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			m := fileEntity.FindStringSubmatch(string(body))
			if m == nil {
				return
			}
			if c.route != "/search" && !strings.HasPrefix(m[1], "/dev/") {
				t.Errorf("%s was given %s", c.route, m[1])
			}
			content, exists := disk[m[1]]
			if !exists || !c.opens {
				http.Error(w, "Cannot load "+m[1], http.StatusBadRequest)
				return
			}
			_, _ = io.WriteString(w, content)
		}))
		t.Cleanup(server.Close)
		target := checktest.Open(t, spec.Scan{Target: server.URL, Writes: spec.WritesAll})
		visit, err := check.Fetch(t.Context(), target.Env, target.Post(c.route, "text/xml", `<a><b>1</b></a>`))
		if err != nil {
			t.Fatal(err)
		}
		found, err := xxe.Check().Endpoint(t.Context(), target.Env, visit)
		if c.kind == "" {
			if _, refused := errors.AsType[*gate.RefusedError](err); !refused || len(found) > 0 {
				t.Errorf("a sound parser that may write gives %v, %v", found, err)
			}
		} else if findings := target.With(xxe.Check()).Validate(found, err); len(findings) != 1 || findings[0].Proof.Kind != c.kind {
			t.Errorf("%s: %+v", c.route, findings)
		}
	}
}
