package scanner

import (
	"io"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"assay/internal/devtools/practice/largesite"
	"assay/internal/devtools/slow"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
)

// singlePageApp learns its addresses from the server, so that no reading of it could find them.
const singlePageApp = `<meta name="csrf-token" content="token-of-the-page"><div id="app"></div><script>
(async () => {
	const app = document.getElementById("app"), names = (await (await fetch("/names")).text()).split(" ");
	const csrf = document.querySelector("meta").content;
	const ask = (i, options) => fetch(["", "api", names[i]].join("/"), options);
	const draw = () => {
		app.innerHTML = location.hash.endsWith(names[0])
			? '<input id="text"><button id="a">Add note</button><button id="b">Delete all</button>'
			: '<a href="#/' + names[0] + '">Notes</a><img src="OTHER/pixel.png">';
		app.querySelector("#a")?.addEventListener("click", () => ask(1, {
			method: "POST", headers: {"Content-Type": "application/x-www-form-urlencoded", "X-CSRF-Token": csrf}, body: "text=" + text.value,
		}));
		app.querySelector("#b")?.addEventListener("click", () => ask(2, {method: "DELETE"}));
	};
	addEventListener("hashchange", draw);
	draw();
})();
</script>`

func TestAFlawThatOnlyARunningPageLeadsToIsFound(t *testing.T) {
	slow.Test(t)
	other, connections := bystander(t)
	var deletions atomic.Int64
	cfg := config(serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.Method + " " + r.URL.Path {
		case "GET /":
			writePage(w, strings.ReplaceAll(singlePageApp, "OTHER", other))
		case "GET /names":
			_, _ = io.WriteString(w, "board memos everything")
		case "POST /api/memos":
			if r.Header.Get("X-CSRF-Token") != "token-of-the-page" {
				http.Error(w, "invalid CSRF token", http.StatusForbidden)
				return
			}
			writePage(w, "<p>"+r.FormValue("text")+"</p>")
		case "DELETE /api/everything":
			deletions.Add(1)
		default:
			http.NotFound(w, r)
		}
	}))
	s, err := Open(cfg, browsingEnv(t), nil, Spent{})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	wantComplete(t, finish(t, s))
	if got := identities(s.Findings()); !slices.Contains(got, "reflected-xss POST /api/memos form text") {
		t.Errorf("findings %q among %+v", got, s.Endpoints())
	}
	tested := func(e outcome.Endpoint) bool { return e.Method == http.MethodDelete && e.NotTested == "" }
	if deletions.Load() > 0 || connections.Load() > 0 || slices.ContainsFunc(s.Endpoints(), tested) {
		t.Errorf("%d deletions, and %d connections to another origin", deletions.Load(), connections.Load())
	}
}

func TestThePageWithCodeOfItsOwnIsFoundAmongSimilarOnes(t *testing.T) {
	slow.Test(t)
	site := largesite.Similar{Size: 30}
	cfg := config(serve(t, site.Handler().ServeHTTP))
	cfg.Mode = spec.Quick
	s, err := Open(cfg, browsingEnv(t), nil, Spent{})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	if got := identities(finish(t, s).Findings()); !slices.Contains(got, "dom-xss GET "+site.Flawed()+" source location.hash") {
		t.Errorf("findings %q", got)
	}
	wantWarning(t, s, "pages_sampled", false, "scope.include")
}

func TestFlawsInAScriptsHeaderAndCookieAreFound(t *testing.T) {
	slow.Test(t)
	cfg := config(serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch zone, _ := r.Cookie("zone"); {
		case r.URL.Path == "/":
			writePage(w, `<a href="/" data-shop="north">Home</a><script>document.cookie = "zone=utc";
				fetch("/offers", {headers: {"X-Shop": document.links[0].dataset.shop}})</script>`)
		case r.URL.Path == "/offers" && zone != nil && r.Header.Get("X-Shop") != "":
			writePage(w, "<p>"+r.Header.Get("X-Shop")+"</p><p>"+zone.Value+"</p>")
		default:
			http.NotFound(w, r)
		}
	}))
	s, err := Open(cfg, browsingEnv(t), nil, Spent{})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	got := identities(finish(t, s).Findings())
	for _, input := range []string{"header X-Shop", "cookie zone"} {
		if !slices.Contains(got, "reflected-xss GET /offers "+input) {
			t.Errorf("%s is not among %q", input, got)
		}
	}
}
