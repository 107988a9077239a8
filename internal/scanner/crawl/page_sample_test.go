package crawl

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"assay/internal/scanmodel/spec"
)

// productSite has 26 pages that differ only in their data, and the given ones.
func productSite(others map[string]string) map[string]string {
	site := map[string]string{"/shop.js": "text/javascript\x00function show() {}"}
	for n := range 26 {
		site[fmt.Sprintf("/%c", 'a'+n)] = product(strings.Repeat(string(rune('a'+n)), 3), n)
	}
	for address, more := range others {
		site[address] = product("other", 1) + more
	}
	var links string
	for address := range site {
		links += `<a href="` + address + `">.</a>`
	}
	site["/"] = links
	return site
}

func product(name string, tags int) string {
	return fmt.Sprintf(`<a href=/>%[1]s</a><button id=buy-%[1]s onclick="show('%[1]s')">.</button><script src="/shop.js?for=%[1]s"></script>
		<script>var item = {name: "%[1]s", tags: [%[2]s]}</script>`, name, strings.Repeat(`"new",`, tags))
}

func TestAFewOfSimilarPagesAreOpenedAndEachThatDiffers(t *testing.T) {
	others := map[string]string{
		"/with/script": `<script>out.innerHTML = name</script>`, "/with/handler": `<input onkeyup="eval(value)">`,
		"/with/file": `<script src=/more.js></script>`, "/with/markup": `<div data-preview></div>`,
	}
	b := &fakeBrowser{}
	state := browsed(t, b, pages(productSite(others)))
	sample := SamplePages(state.Surface(nil), state.Limits)
	for address := range others {
		if !slices.Contains(sample.Opened, origin+address) || !slices.Contains(b.opened, address) {
			t.Errorf("%s is not among %q and %q", address, sample.Opened, b.opened)
		}
	}
	if len(b.opened) != 3+len(others) || len(sample.Opened) != 3+len(others) || len(sample.Alike) != 23 || sample.Unlike != nil {
		t.Errorf("the crawl opened %q, and the sample is %+v", b.opened, sample)
	}
}

func TestATitledPageWithCodeOfItsOwnIsNotFoldedAway(t *testing.T) {
	const own = "/blog/about-zz"
	title := func(n int) string { return fmt.Sprintf("/blog/about-%c", 'a'+n) }
	site := map[string]string{own: product("a", 1) + `<script>out.innerHTML = name</script>`}
	for n := range 26 {
		site["/"] += `<a href=` + title(n) + `>.</a>`
		site[title(n)] = product("a", n)
	}
	site[title(25)] += `<a href=` + own + `>.</a>`
	b := &fakeBrowser{}
	var blog []string
	for _, route := range browsed(t, b, pages(site)).Surface(nil) {
		if strings.HasPrefix(route.Route, "/blog/") {
			blog = append(blog, route.Route)
		}
	}
	if !slices.Equal(blog, []string{"/blog/{id}", own}) || !slices.Contains(b.opened, own) {
		t.Errorf("the routes are %q, and %q were opened", blog, b.opened)
	}
	r := newRig(t, spec.WritesCareful, pages(site))
	if r.crawl(t); len(r.sent("GET "+title(25))) > 0 {
		t.Error("a scan without a browser read a folded page")
	}
}

func TestAScriptIsKnownByWhereItsAddressLeads(t *testing.T) {
	code := func(page, src string) uint64 {
		return readHTML(`<script src="`+src+`"></script>`, marker).codeAt(origin + page)
	}
	if code("/a/", "../app.js") != code("/b/c/", "/app.js?v=2") || code("/", "load?m=a&v=1") != code("/", "load?m=a&v=2") {
		t.Error("one script is taken for two")
	}
	if code("/a/", "app.js") == code("/b/", "app.js") || code("/", "1.js") == code("/", "2.js") ||
		code("/", "load?m=a") == code("/", "load?m=b") {
		t.Error("two scripts are taken for one")
	}
}

func TestDistinctCodeGoesBeforeRepeatsAndWhatIsLeftIsCounted(t *testing.T) {
	page := func(name string, code, frame, selectors uint64) Route {
		r := Route{Scripts: code, Frame: frame, Selectors: selectors}
		r.Method, r.URL = "GET", name
		return r
	}
	routes := []Route{
		page("a", 1, 1, 1), page("b", 1, 1, 1), page("c", 1, 1, 1), page("other id", 1, 1, 2), page("other markup", 1, 2, 1),
		page("other code", 2, 1, 1),
	}
	limits := LimitsFor(spec.Quick)
	for browsed, want := range map[int]string{
		25: "{[a other code other markup other id b] [c] []}", 2: "{[a other code] [other id b c] [other markup]}",
	} {
		limits.Browsed = browsed
		if got := fmt.Sprint(SamplePages(routes, limits)); got != want {
			t.Errorf("with %d pages: %s", browsed, got)
		}
	}
}
