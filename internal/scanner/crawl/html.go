package crawl

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/page/jsanalysis"
	"assay/internal/scanner/page/markup"
	"assay/internal/scanner/page/urlscan"
)

var quoted = regexp.MustCompile(`"[^"]*"|'[^']*'`)

// htmlReader works on tokens, not a tree, so no nesting is too deep for it.
type htmlReader struct {
	document
	formReader
	marker  string
	nesting int
	// anchor is the index in links of the open <a>, or -1.
	anchor int
	// pressed are the indexes in links of what the open <button> sends.
	pressed []int
	// raw is the open element whose text is not shown.
	raw      element
	mentions int
	// current is the innermost open element.
	current  *node
	triggers []*trigger
	said     pageText
	// subheading is the first h2.
	subheading *node
	// sources are the inline scripts, which are read when all their globals are known.
	sources []string
}

func readHTML(text, marker string) document { return readWhole(text, utf8Name, marker, nil) }

// readPage is readHTML for a reply, whose forms are sent in its charset.
func (f Fetcher) readPage(resp *endpoint.Response) document {
	return readWhole(resp.Text(), resp.Charset(), f.Marker, f.Scripts)
}

func readWhole(text, charset, marker string, scripts *jsanalysis.Cache) document {
	return readNested(&effort{}, text, charset, marker, 0, scripts)
}

func readNested(spent *effort, text, charset, marker string, nesting int, scripts *jsanalysis.Cache) document {
	r := htmlReader{marker: marker, nesting: nesting, anchor: -1, current: &node{}, document: document{
		tags: map[string]bool{}, tokens: map[string]string{}, behaviour: map[uint64]bool{}, layout: map[uint64]bool{},
		inline: map[uint64]bool{}, frame: map[uint64]bool{}, selectors: map[uint64]bool{},
		targets: map[string]bool{}, globals: jsanalysis.Globals{}, scripts: scripts, effort: spent,
	}}
	tokens := html.NewTokenizer(strings.NewReader(markVariables(text)))
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		token := tokens.Token()
		if kind != html.TextToken && kind != html.EndTagToken && !r.hasRoomForMarkup(1+len(token.Attr)) {
			break
		}
		switch kind {
		case html.StartTagToken, html.SelfClosingTagToken:
			if slices.Contains([]string{"noscript", "noframes", "noembed"}, token.Data) {
				tokens.NextIsNotRawText()
			}
			r.openElement(element{token.Data, token.Attr})
		case html.EndTagToken:
			r.closeElement(token.Data)
		case html.TextToken:
			r.readText(token.Data)
		case html.CommentToken:
			r.addMarkup(token.Data, marker, nesting+1)
		case html.DoctypeToken:
			for _, identifier := range quoted.FindAllString(token.Data, 2) {
				r.addIfAddress(identifier[1:len(identifier)-1], "doctype")
			}
		default:
		}
	}
	for _, source := range r.sources {
		r.addScript(source, "")
	}
	r.forms = r.finishForms(charset)
	said := r.said
	for _, f := range r.forms {
		f.page = &said
		if r.cutOff = r.cutOff || r.isFull(); !r.isFull() {
			r.keep(f.submissions(marker)...)
		}
	}
	r.keep(r.triggered()...)
	return r.document
}

type element struct {
	tag string
	markup.Attributes
}

// warning gives the start of the label of a control that asks its user before it acts, or "".
func (e element) warning() string {
	declared := e.Has("data-confirm") || e.Has("data-turbo-confirm") || e.hx("confirm") != ""
	if declared || strings.Contains(e.Get("onclick")+e.Get("onsubmit"), "confirm(") {
		return endpoint.Confirmed + " "
	}
	return ""
}

// caption is what stands in for the text of an icon.
func (e element) caption() string { return cmp.Or(e.Get("aria-label"), e.Get("alt"), e.Get("title")) }

func (r *htmlReader) closeElement(name string) {
	r.closeControl(name)
	r.leave(name)
	switch name {
	case "a":
		r.anchor = -1
	case "button":
		r.pressed = nil
	case r.raw.tag:
		r.raw = element{}
	}
}

func (r *htmlReader) readText(text string) {
	switch kind := strings.ToLower(r.raw.Get("type")); {
	case r.raw.tag == "":
		r.text += len(strings.TrimSpace(text))
		r.wording += hash(strings.Map(withoutDigits, text))
		r.readHeading(text)
		r.readLabel(text)
		r.said.read(r.current, text)
		r.listing.read(r.current, text)
		r.readProse(text)
	case r.raw.tag == "title":
		r.said.read(r.current, text)
	case r.raw.tag == "style":
		r.addStyle(text)
	case r.raw.tag != "script":
	case strings.Contains(kind, "json") || kind == "importmap":
		links, _ := readJSON([]byte(text))
		r.keep(links...)
	case strings.Contains(kind, "template") || strings.Contains(kind, "html"):
		r.addMarkup(text, r.marker, r.nesting+1)
	case r.nesting <= maxNesting:
		r.sources = append(r.sources, text)
		if len(r.globals) < maxGlobals {
			maps.Copy(r.globals, r.scripts.Read(text, r.marker).Globals)
		}
	}
}

// readProse guesses at the addresses in text. A path in prose does not say what
// it is relative to, so it is tried from the root and below the page's base too.
func (r *htmlReader) readProse(text string) {
	for _, ref := range urlscan.InText(text, maxMentions-r.mentions) {
		r.mentions++
		r.add(link{ref: ref, source: Guessed, prose: true})
		if rest := strings.TrimLeft(ref, "./"); ref[0] == '.' {
			r.add(link{ref: "/" + rest, source: Guessed, prose: true})
		} else if ref[0] == '/' && strings.Trim(r.base, "/") != "" {
			r.add(link{ref: strings.TrimSuffix(r.base, "/") + ref, source: Guessed, prose: true})
		}
	}
}

// addScript reads a script within the page. label is that of the control that runs it, if any.
func (r *htmlReader) addScript(source, label string) {
	if r.nesting > maxNesting {
		return
	}
	reading, before := r.scripts.ReadWith(r.globals, source, r.marker), len(r.links)
	r.addReading(reading, scriptAt{"", r.marker, r.nesting})
	for i := before; i < len(r.links); i++ {
		if r.links[i].label != endpoint.Confirmed {
			r.links[i].label = cmp.Or(label, r.links[i].label)
		}
	}
	shape := jsanalysis.Shape(source)
	if r.inline[shape] = true; reading.Interactive {
		r.behaviour[shape] = true
	}
}

// readHeading leaves out the words with a digit, which are counts, ids or the marker.
func (r *htmlReader) readHeading(text string) {
	if r.current.closest(func(n *node) bool { return n.tag == "title" || n.tag == "h1" || n == r.subheading }) == nil {
		return
	}
	for word := range strings.FieldsSeq(text) {
		if !strings.ContainsFunc(word, unicode.IsDigit) {
			r.heading += hash(word)
		}
	}
}

func withoutDigits(r rune) rune {
	if unicode.IsDigit(r) {
		return -1
	}
	return r
}

func (r *htmlReader) readLabel(text string) {
	r.readControlText(text)
	r.current.trigger.readText(text)
	for _, i := range r.pressed {
		if len(r.links[i].label) < maxLabelLength {
			r.links[i].label += " " + strings.TrimSpace(text)
		}
	}
	if r.anchor >= 0 && len(r.links[r.anchor].label) < maxLabelLength {
		r.links[r.anchor].label += " " + strings.TrimSpace(text)
	}
}
