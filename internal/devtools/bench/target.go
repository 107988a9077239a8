package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/netip"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"assay/internal/app/demo/bookshop"
	"assay/internal/devtools/practice/lab"
	"assay/internal/devtools/practice/largesite"
)

// target is a running site behind a meter.
type target struct {
	url, cookie string
	// flaws is empty when the site has none, or they are not known.
	flaws []bookshop.Flaw
	meter *meter
	close func()
}

// site starts a target afresh for each scan.
type site struct {
	name  string
	start func() (target, error)
}

func flawedBookshop(latency time.Duration) site {
	return site{"bookshop", func() (target, error) {
		m := new(meter)
		// A scanner that logged out would lose the members' area for good.
		shop, err := bookshop.Start(bookshop.Options{Wrap: func(shop http.Handler) http.Handler { return m.before(without(shop, "/logout")) }})
		if err != nil {
			return target{}, err
		}
		shop.SetDelay(latency)
		return target{url: shop.URL + "/", cookie: shop.Cookie, flaws: bookshop.Expected(), meter: m, close: shop.Close}, nil
	}}
}

func flawedLab(l lab.Lab) site {
	return site{l.Name, func() (target, error) {
		t := serve(l.New(lab.Options{Flawed: true, Damage: func(string) {}}))
		t.flaws = l.Flaws
		return t, nil
	}}
}

func soundCatalogue(size int, latency time.Duration) site {
	return site{fmt.Sprintf("catalogue of %d", size), func() (target, error) {
		pages := largesite.New(size)
		return serve(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			time.Sleep(latency)
			pages.ServeHTTP(w, r)
		})), nil
	}}
}

// outside puts a proxy before an application that is already running, so that its requests can be counted.
func outside(o options) (site, error) {
	address, err := url.Parse(o.url)
	if err != nil {
		return site{}, err
	}
	if ip, err := netip.ParseAddr(address.Hostname()); err != nil || !ip.IsLoopback() || address.Scheme != "http" {
		return site{}, fmt.Errorf("-url must be an http address with a loopback IP address, not %q", o.url)
	}
	return site{address.Host, func() (target, error) {
		proxy := &httputil.ReverseProxy{
			Transport: &http.Transport{MaxIdleConnsPerHost: 256},
			// The Host stays the proxy's, so that the application's links lead back to it.
			Rewrite: func(r *httputil.ProxyRequest) {
				r.Out.URL.Scheme, r.Out.URL.Host, r.Out.URL.RawQuery = address.Scheme, address.Host, r.In.URL.RawQuery
			},
		}
		t := serve(without(proxy, strings.FieldsFunc(o.exclude, func(r rune) bool { return r == ',' })...))
		t.url, t.cookie = strings.TrimSuffix(t.url, "/")+address.RequestURI(), o.cookie
		return t, nil
	}}, nil
}

// without answers 404 for paths that begin with a prefix. Excluding at the site
// holds for every scanner alike.
func without(next http.Handler, prefixes ...string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(path.Clean(r.URL.Path)+"/", prefix) }) {
			http.NotFound(w, r)
			return
		}
		next.ServeHTTP(w, r)
	})
}

func serve(handler http.Handler) target {
	m := new(meter)
	server := httptest.NewServer(m.before(handler))
	return target{url: server.URL + "/", meter: m, close: server.Close}
}
