package jsanalysis

import (
	"maps"
	"testing"
)

func TestAQueryAloneIsNoAddress(t *testing.T) {
	expectCalls(t, [][2]string{
		{`fetch(endpoint + "?action=a"); fetch(endpoint + "&action=b"); $.get(` + "`${endpoint}?action=c`)", ""},
		{`fetch("?action=a"); fetch(location.pathname + "?action=b")`, "GET ?action=a | GET ?action=b"},
		{"fetch(`${location.origin}${location.pathname}?a=b`); fetch(location.href.split('?')[0] + '?c=d')", "GET ?a=b | GET ?c=d"},
	})
}

func TestScriptsShareTheirConstants(t *testing.T) {
	globals := Read(`var endpoint = "/ajax", moving = "/a"; moving = "/b"; window.app = {urls: {save: "/sa" + "ve"}, apiKey: "k", run() {}};
		function f() { var local = "/local" }`, marker).Globals
	if want := (Globals{"endpoint": "/ajax", "app.urls.save": "/save"}); !maps.Equal(globals, want) {
		t.Errorf("globals %q", globals)
	}
	for source, want := range map[string]string{
		`jQuery.post(endpoint, {action: "show", guide: name})`:      "POST /ajax action=show&guide=assay123",
		`fetch(window.endpoint + "?a=b"); fetch(app.urls.save)`:     "GET /ajax?a=b | GET /save",
		`var endpoint = "/own"; fetch(endpoint); fetch(app.apiKey)`: "GET /own",
	} {
		if got := callsOf(new(Cache).ReadWith(globals, source, marker)); got != want {
			t.Errorf("%s gave %s", source, got)
		}
	}
}
