package upload

import (
	"cmp"
	"html"
	"path"
	"regexp"
	"slices"
	"strings"

	"assay/internal/scanner/check"
	"assay/internal/scanner/page/jsonscan"
	"assay/internal/scanner/page/markup"
)

// link is an address at which a file may be, with its text and the claim's page that led to it.
type link struct {
	address, label, page string
	isPicture, isOld     bool
}

func linksTo(addresses []string) []link {
	links := make([]link, len(addresses))
	for i, address := range addresses {
		links[i].address = address
	}
	return links
}

var (
	word = regexp.MustCompile(`[^\s"'<>()\\,;]+`)
	// addressLike is a path, a URL or a file's name.
	addressLike = regexp.MustCompile(`^\S*(?:/\S|\w\.\w{2,5}$)\S*$`)
)

// linksIn gives the addresses that a reply names. In a page's text only those count that hold the stem.
func linksIn(e check.Exchange, stem string) (links []link) {
	if e.Reply == nil {
		return nil
	}
	base, text := e.Request.URL, e.Reply.Text()
	add := func(reference, label string, isPicture bool) {
		if address := resolve(base, reference); reference != "" && address != "" {
			links = append(links, link{address: address, label: label, isPicture: isPicture})
		}
	}
	add(e.Reply.Header.Get("Location"), "", false)
	switch trimmed := strings.TrimSpace(text); {
	case strings.HasPrefix(trimmed, "{") || strings.HasPrefix(trimmed, "["):
		for token := range jsonscan.Tokens(text) {
			if token.IsScalar() && addressLike.MatchString(token.Text) {
				add(token.Text, "", false)
			} else if token.IsScalar() && token.Member() == "id" {
				add(strings.TrimSuffix(check.Page(base).Path(), "/")+"/"+token.Text, "", false)
			}
		}
		return links
	case addressLike.MatchString(trimmed) && !strings.Contains(trimmed, "<"):
		add(trimmed, "", false)
	case e.Reply.IsHTML():
		for element := range check.Elements(text) {
			switch attributes := markup.Attributes(element.Attr); element.Data {
			case "base":
				base = cmp.Or(resolve(base, attributes.Get("href")), base)
			case "a":
				add(attributes.Get("href"), markup.Text(element), false)
			case "img", "iframe", "embed", "object", "source":
				add(cmp.Or(attributes.Get("src"), attributes.Get("data")), "", element.Data == "img")
			}
		}
	}
	if stem == "" || !strings.Contains(text, stem) {
		return links
	}
	for _, each := range word.FindAllString(html.UnescapeString(strings.ReplaceAll(text, `\/`, "/")), -1) {
		isLinked := func(l link) bool { return l.address == resolve(base, each) }
		if each = strings.TrimRight(each, ".:!"); strings.Contains(each, stem) && !slices.ContainsFunc(links, isLinked) {
			add(each, "", false)
		}
	}
	return links
}

// likeliest keeps the few links that are most likely to lead to a file: by its name, by its extension, or by being new.
func likeliest(links []link, u upload) []link {
	rank := func(l link) int {
		isNamed := strings.Contains(l.address+l.label, u.stem)
		return slices.Index([]bool{isNamed, !l.isOld && hasExtension(l.address, u.name), !l.isOld, true}, true)
	}
	links = slices.Clone(links)
	slices.SortStableFunc(links, func(a, b link) int { return rank(a) - rank(b) })
	return links[:min(len(links), maxLinks)]
}

// hasExtension reports whether an address's path ends as a file's name does.
func hasExtension(address, name string) bool {
	return path.Ext(check.Page(address).Path()) == path.Ext(name)
}
