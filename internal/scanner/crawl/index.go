package crawl

import (
	"html"
	"regexp"
	"strings"

	"assay/internal/scanner/lexicon"
	"assay/internal/scanner/page/jsonscan"
	"assay/internal/scanner/page/urlscan"
)

var (
	sitemapEntry = regexp.MustCompile(`(?is)<(sitemap|url)>.*?<loc>\s*(?:<!\[CDATA\[)?(.*?)(?:\]\]>)?\s*</loc>`)
	jsonAddress  = regexp.MustCompile(`^(?:https?://|/\w)[^\s<>{}]*$`)
	linkMember   = lexicon.MustPattern("surface", "link_member")
	relativeLink = regexp.MustCompile(`^(?:\.{0,2}/|\?\w|[\w-]+(?:/[\w-]|\.[a-z]{2,5}(?:$|\?)))[^\s<>{}]*$`)
	// optionalPart is the end of a URI template, as in /orders{?page}.
	optionalPart = regexp.MustCompile(`\{[?&/][^{}]*\}$`)
)

// robotsLinks reads robots.txt as a list of places. Its rules bind search
// engines; what an owner's own scan may touch is set by scope.
func robotsLinks(text string) []link {
	var links []link
	for line := range strings.Lines(text) {
		if len(links) == maxLinksPerPage {
			break
		}
		line, _, _ = strings.Cut(line, "#")
		name, value, _ := strings.Cut(line, ":")
		value = strings.TrimSpace(value)
		switch strings.ToLower(strings.TrimSpace(name)) {
		case "allow", "disallow":
			if prefix, _, _ := strings.Cut(strings.TrimSuffix(value, "$"), "*"); len(prefix) > 1 {
				links = append(links, link{ref: prefix, source: Guessed})
			}
		case "sitemap":
			links = append(links, link{ref: value, source: Resource})
		}
	}
	return links
}

// indexLinks reads a sitemap, or else gives up to limit addresses that a feed or a text mentions.
func indexLinks(text string, limit int) []link {
	var links []link
	for _, m := range sitemapEntry.FindAllStringSubmatch(text, maxLinksPerPage) {
		l := link{ref: html.UnescapeString(m[2]), source: Guessed}
		if strings.EqualFold(m[1], "sitemap") {
			l.source = Resource
		}
		links = append(links, l)
	}
	if len(links) > 0 {
		return links
	}
	for _, ref := range urlscan.InText(text, limit) {
		links = append(links, link{ref: strings.ReplaceAll(ref, "&amp;", "&"), source: Guessed, prose: true})
	}
	return links
}

// readJSON gives a document's links, and the names of its outermost members.
func readJSON(body []byte) (links []link, layout map[uint64]bool) {
	layout = map[uint64]bool{}
	for token := range jsonscan.Tokens(string(body)) {
		text := optionalPart.ReplaceAllString(token.Text, "")
		if token.IsName && token.Depth == 1 && len(layout) < maxMarkup {
			layout[hash(text)] = true
		}
		isRelative := token.Kind == '"' && !token.IsName && linkMember.MatchString(token.Member()) && relativeLink.MatchString(text)
		if isRelative || jsonAddress.MatchString(text) {
			links = append(links, link{ref: text, source: Guessed})
		}
		if len(links) == maxLinksPerPage {
			break
		}
	}
	return links, layout
}
