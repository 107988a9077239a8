package crawl

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"assay/internal/scanner/page/jsanalysis"
)

// directive matches the attributes whose values a framework runs.
var directive = regexp.MustCompile(`^(?:[@:]|x-|v-|(?:data-)?ng-|data-bind$)`)

// noteMarkup adds an element to what tells apart the pages of one script.
func (d *document) noteMarkup(e element) {
	kind, isAddressed := hash(e.tag, e.Get("type")), false
	for _, a := range e.Attributes {
		kind += hash(strings.Map(withoutDigits, a.Key))
		if directive.MatchString(a.Key) {
			kind += jsanalysis.Shape(a.Val)
			isAddressed = true
		}
		isAddressed = isAddressed || a.Key == "id" || strings.HasPrefix(a.Key, "data-")
	}
	if isAddressed || !slices.Contains(proseTags, e.tag) {
		d.frame[kind] = true
	}
	d.targets[cmp.Or(e.Get("id"), e.Get("name"))] = true
	d.selectors[hash(strings.Map(withoutDigits, e.Get("id")+" "+e.Get("name")+" "+e.Get("class")))] = true
}

// codeAt identifies the code that a page at this address runs: the scripts that it
// loads, and the shapes of its inline scripts and handlers. It is 0 if there is none.
func (d document) codeAt(address string) uint64 {
	here, err := url.Parse(address)
	if err != nil {
		return 0
	}
	base, files := cmp.Or(resolve(here, d.base), here), map[uint64]bool{}
	for _, src := range d.evidence.Scripts {
		if script := resolve(base, src); script != nil {
			files[hash(script.Host, script.Path, selection(script))] = true
		} else {
			files[hash(src)] = true
		}
	}
	return sum(files) + sum(d.inline)
}

// selection gives the part of a script's query that may choose its code, as a bundler's list of modules does.
func selection(script *url.URL) string {
	if scriptFile.MatchString(script.Path) {
		return ""
	}
	query := script.Query()
	for name := range query {
		if cacheBuster.MatchString(name) {
			query.Del(name)
		}
	}
	return strings.Map(withoutDigits, opaqueValue.ReplaceAllString(strings.ReplaceAll(query.Encode(), "%", " "), ""))
}
