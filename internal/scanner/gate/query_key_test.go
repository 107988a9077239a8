package gate

import (
	"errors"
	"fmt"
	"net/http"
	"testing"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/endpoint"
)

func TestAKeyInTheQueryGoesOnlyWithItsUserAndInScope(t *testing.T) {
	echo := func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.URL.RawQuery) }
	site, other := serve(t, echo), serve(t, echo)
	cfg := config(site)
	cfg.Authentication = &spec.Authentication{Type: spec.AuthQuery, Name: "auth[key]", Value: "open sesame"}
	g, err := New(cfg, Options{Dial: dialLoopback, DialAssets: dialLoopback})
	if err != nil {
		t.Fatal(err)
	}
	defer g.Close()
	const key = "auth%5Bkey%5D=open+sesame"
	login := g.ForLogin(g.Session(), other)
	for _, c := range []struct {
		gate          *Gate
		address, want string
	}{
		{g, site, key},
		{g, site + "/?a=%41&auth[key]=x&b#top", "a=%41&b&" + key},
		{g.As(g.NewSession(nil)), site + "/?" + key, ""},
		{login, site + "/?" + key, key},
		{login, other + "/?a=1", "a=1"},
	} {
		if got := string(get(t, c.gate, c.address).Body); got != c.want {
			t.Errorf("%s was sent with %q, want %q", c.address, got, c.want)
		}
	}
	if resp, err := g.Send(t.Context(), endpoint.Request{URL: site + "/?" + key, Anonymous: true}); err != nil || len(resp.Body) > 0 {
		t.Errorf("an anonymous request gave %+v, %v", resp, err)
	}
	_, err = g.Asset(t.Context(), other+"/app.js?"+key, nil)
	if _, refused := errors.AsType[*RefusedError](err); !refused {
		t.Errorf("an asset's address with the key gave %v", err)
	}
}
