package crawl

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"assay/internal/scanner/crawl/ids"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/lexicon"
	"assay/internal/scanner/page/jsonscan"
	"assay/internal/scanner/redact"
)

const (
	// maxListed bounds the values that are read of one reply, and maxKnownValues those that a crawl keeps.
	maxListed      = 60
	maxKnownValues = 1000
	longestListed  = 40
)

var (
	plainValue = regexp.MustCompile(`^[\pL\d][\pL\d ._-]*$`)
	// code matches a word such as AB-1234, or a number that is too long to be a count or a year.
	code = regexp.MustCompile(`^(?:\pL[\pL_-]*\d[\w-]+|\d+[\pL_-][\w-]*\pL[\w-]*|\d{5,})$`)
	// recordTags hold the text of a list's records, and frameTags what only leads around a site.
	recordTags = []string{"td", "li", "dd", "article", "h2", "h3", "h4"}
	frameTags  = []string{"nav", "header", "footer", "aside", "form", "button"}
)

// listed is a value that a reply shows. name is that of its column, member or field, or "".
type listed struct{ name, value string }

// listing gathers what a page lists.
type listing struct {
	values []listed
	// headings are those of the latest table, and column counts the cells of its open row.
	headings []string
	column   int
	// lists gives the field that each datalist serves, by id.
	lists map[string]string
}

func (l *listing) add(name, value string) {
	item := listed{fieldWord(name), value}
	if len(l.values) < maxListed && len(value) <= longestListed && plainValue.MatchString(value) && !slices.Contains(l.values, item) {
		l.values = append(l.values, item)
	}
}

// fieldWord gives the letters of a name's last part, so that order_no and "Order No." are the same.
func fieldWord(name string) string {
	parts := endpoint.NameParts(strings.TrimSuffix(name, "."))
	if len(parts) == 0 {
		return ""
	}
	return strings.Map(func(r rune) rune {
		if !unicode.IsLetter(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, parts[len(parts)-1])
}

func (l *listing) open(n *node) {
	switch n.tag {
	case "table":
		l.headings = nil
	case "tr":
		l.column = 0
	case "td", "th":
		l.column++
	case "input":
		if l.lists == nil {
			l.lists = map[string]string{}
		}
		l.lists[n.Get("list")] = n.Get("name")
		if words := strings.Fields(n.Get("placeholder")); len(words) > 0 && n.Has("name") {
			l.add(n.Get("name"), words[len(words)-1])
		}
	case "option":
		if n.parent.tag == "datalist" {
			l.add(l.lists[n.parent.Get("id")], n.Get("value"))
		}
	}
}

func (l *listing) read(n *node, text string) {
	if text = strings.TrimSpace(text); text == "" || len(l.values) >= maxListed {
		return
	}
	holder := n.closest(func(n *node) bool {
		return n.tag == "th" || slices.Contains(recordTags, n.tag) || slices.Contains(frameTags, n.tag)
	})
	switch {
	case holder == nil || slices.Contains(frameTags, holder.tag):
	case holder.tag == "th" && len(l.headings) == l.column-1:
		l.headings = append(l.headings, text)
	case holder.tag == "th" && !holder.Is("scope", "row"), n.isIn("a") && isCommand(text):
	case holder.closest(func(n *node) bool { return n.tag != "form" && slices.Contains(frameTags, n.tag) }) != nil:
	case holder.tag == "td" && l.column > 0 && l.column <= len(l.headings):
		l.add(l.headings[l.column-1], text)
	default:
		// A record's text mostly begins with its name.
		first, _, _ := strings.Cut(text, " ")
		l.add("", strings.TrimRight(first, ":,"))
		l.add("", text)
	}
	if strings.ContainsAny(text, "0123456789") {
		for word := range strings.FieldsSeq(text) {
			if word = strings.Trim(word, "#.,;:()"); len(word) <= longestListed && code.MatchString(word) {
				l.add("", word)
			}
		}
	}
}

// isCommand recognises the text of a link that does something with records, and names none.
func isCommand(text string) bool {
	return len(text) <= longestListed &&
		lexicon.Read(text).Edges().Has(lexicon.Add, lexicon.Edit, lexicon.Delete, lexicon.View, lexicon.Act, lexicon.Change)
}

// listedIn gives the values of a reply and its request, but none that is the scan's own, secret or personal.
func (f Fetcher) listedIn(visit Visit, resp *endpoint.Response, doc document) []listed {
	found := listing{values: slices.Clone(doc.listing.values)}
	if strings.Contains(resp.MediaType(), "json") {
		for token := range jsonscan.Tokens(string(resp.Body)) {
			if len(found.values) >= maxListed {
				break
			} else if !token.IsName && (token.Kind == '"' || token.Kind == '0') {
				found.add(token.Member(), token.Text)
			}
		}
	}
	valueOf := visit.Values()
	for _, in := range visit.Inputs {
		if in.In == endpoint.Query && !visit.Control.Form {
			found.add(in.Name, valueOf(in))
		}
	}
	return slices.DeleteFunc(found.values, func(l listed) bool {
		return gate.AnyMarker.MatchString(l.value) || redact.IsSecretName(l.name) || redact.LooksRandom(l.value) ||
			f.Gate.Redactor().IsPrivate(l.value)
	})
}

// KnownValues are values that the site listed: one for each name, for each shape of code, and for each top folder.
type KnownValues map[string]string

// The kinds of key in KnownValues.
const (
	byName   = "name "
	byShape  = "code "
	byFolder = "word "
)

func (k KnownValues) learn(visit Visit, values []listed) {
	keep := func(key, value string) {
		if old, known := k[key]; known && ids.Before(value, old) || !known && len(k) < maxKnownValues {
			k[key] = strings.Clone(value)
		}
	}
	for _, l := range values {
		if l.name != "" {
			keep(byName+l.name, l.value)
		}
		if code.MatchString(l.value) {
			keep(byShape+shapeOfCode(l.value), l.value)
		}
	}
	if i := slices.IndexFunc(values, listed.isWord); i >= 0 {
		keep(byFolder+topFolder(visit.Route), values[i].value)
	}
}

func (l listed) isWord() bool { return len(l.value) > 2 && !strings.ContainsAny(l.value, "0123456789") }

func shapeOfCode(value string) string {
	shape := strings.Map(func(r rune) rune {
		switch {
		case unicode.IsDigit(r):
			return '0'
		case unicode.IsLetter(r):
			return 'a'
		default:
			return r
		}
	}, value)
	return string(slices.Compact([]rune(shape)))
}

func topFolder(route string) string {
	folder, _, _ := strings.Cut(strings.TrimPrefix(route, "/"), "/")
	return folder
}

// ofKind gives the values whose keys are of a kind, in the order of the keys.
func (k KnownValues) ofKind(kind string) (values []string) {
	for _, key := range slices.Sorted(maps.Keys(k)) {
		if strings.HasPrefix(key, kind) {
			values = append(values, k[key])
		}
	}
	return values
}
