package check

import (
	"cmp"
	"net/url"
	"regexp"
	"strings"

	"assay/internal/scanner/page/markup"
)

// Layouts gives the address, and pages of its origin that differ in structure, up to most in all.
func (e Env) Layouts(address string, most int) []string {
	pages, origin, seen := []string{address}, Page(address).Origin(), map[uint64]bool{}
	for _, r := range e.Surface.Routes {
		isPage := IsPlainGet(r) && r.Baseline.HTML && r.As == ""
		if isPage && r.Origin() == origin && !seen[r.Skeleton] && len(pages) < most {
			if seen[r.Skeleton] = true; r.URL != address {
				pages = append(pages, r.URL)
			}
		}
	}
	return pages
}

const maxImports = 40

var (
	imported = regexp.MustCompile(`(?:import|from)\s*\(?\s*["'\x60]((?:\.{0,2}|https?:/)/[\w./@:-]+\.m?js)["'\x60]`)
	runsAs   = regexp.MustCompile(`(?i)^(?:|module|.*(?:java|ecma)script.*)$`)
)

// ScriptsOf gives the addresses, on any origin, of the scripts that a page runs or a script imports, and the text of those within a page.
func ScriptsOf(exchange Exchange) (addresses, inline []string) {
	base, err := url.Parse(exchange.Request.URL)
	if err != nil {
		return nil, nil
	}
	add := func(reference string) {
		if u, err := base.Parse(CleanURL(reference)); err == nil && (u.Scheme == "http" || u.Scheme == "https") {
			u.Fragment = ""
			addresses = append(addresses, u.String())
		}
	}
	addImports := func(script string) {
		for _, match := range imported.FindAllStringSubmatch(script, maxImports) {
			add(match[1])
		}
	}
	if !exchange.Reply.IsHTML() {
		addImports(exchange.Reply.Text())
		return Distinct(addresses), nil
	}
	for element := range Elements(exchange.Reply.Text()) {
		switch attributes := markup.Attributes(element.Attr); {
		case element.Data == "base":
			declared, _ := base.Parse(CleanURL(attributes.Get("href"))) // One that is malformed is nil, and ignored.
			base = cmp.Or(declared, base)
		case element.Data != "script" || !runsAs.MatchString(strings.TrimSpace(attributes.Get("type"))):
		case attributes.Get("src") != "":
			add(attributes.Get("src"))
		case element.FirstChild != nil:
			inline = append(inline, element.FirstChild.Data)
			addImports(element.FirstChild.Data)
		}
	}
	return Distinct(addresses), inline
}
