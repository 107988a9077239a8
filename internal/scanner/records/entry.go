package records

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"

	"assay/internal/scanner/crawl"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/lexicon"
	"assay/internal/scanner/page/diff"
	"assay/internal/scanner/page/markup"
)

// markedControl is a link or button of a list's entry that shows the marker.
type markedControl struct {
	endpoint.Template
	// words are those of the entry, and nearWords those of its texts that hold the marker.
	words, nearWords []string
}

func newMarkedControl(t endpoint.Template, texts []string, marker string) markedControl {
	control := markedControl{Template: t}
	for _, text := range texts {
		words := wordsIn(text, marker)
		if control.words = append(control.words, words...); strings.Contains(text, marker) {
			control.nearWords = append(control.nearWords, words...)
		}
	}
	return control
}

// wordsIn leaves out markers and numbers, which differ from record to record.
func wordsIn(text, marker string) []string {
	return slices.DeleteFunc(diff.Split(text), func(word string) bool {
		return len(word) < 2 || strings.Contains(word, marker) || strings.ContainsFunc(word, unicode.IsDigit)
	})
}

// markedControls gives the links and buttons of the page's entries that show the marker.
func (p page) markedControls(marker string) []markedControl {
	var controls []markedControl
	for _, o := range objectsIn(p.reply) {
		if ids := markedIDs([]object{o}, marker); len(ids) > 0 {
			controls = append(controls, newMarkedControl(p.members(ids)[0], o.texts, marker))
		}
	}
	root, err := markup.Parse(p.reply.Text())
	if err != nil || !p.reply.IsHTML() {
		return controls
	}
	marked := map[*html.Node]bool{}
	for node := range root.Descendants() {
		if node.Type == html.TextNode && strings.Contains(node.Data, marker) {
			for ancestor := range node.Ancestors() {
				marked[ancestor] = true
			}
		}
	}
	for node := range root.Descendants() {
		if !isControl(node) {
			continue
		}
		var rendered strings.Builder
		if entry := entryOf(node, marked); marked[entry] && html.Render(&rendered, node) == nil {
			for _, t := range crawl.Controls(rendered.String(), p.address, marker) {
				controls = append(controls, newMarkedControl(t, textsOf(entry), marker))
			}
		}
	}
	return controls
}

func isListItem(node *html.Node) bool {
	return node.Type == html.ElementNode && slices.Contains([]string{"tr", "li", "article"}, node.Data)
}

// isControl leaves out a form that holds a whole list, since its buttons are those of every entry.
func isControl(node *html.Node) bool {
	deletes := slices.ContainsFunc(node.Attr, func(a html.Attribute) bool { return strings.HasSuffix(a.Key, "hx-delete") })
	if node.Type != html.ElementNode || (node.Data != "a" && node.Data != "form" && !deletes) {
		return false
	}
	buttons := 0
	for inner := range node.Descendants() {
		if isListItem(inner) {
			return false
		} else if inner.Type == html.ElementNode && inner.Data == "button" {
			buttons++
		}
	}
	return buttons <= 1
}

// entryOf gives the element that holds the record which a control belongs to, or nil. That is the nearest one
// with text of its own which is a row, a list item or one of several alike, or which is the first to show the marker.
func entryOf(control *html.Node, marked map[*html.Node]bool) *html.Node {
	const mostLevels = 5
	var withText *html.Node
	for node, level := control, 0; node != nil && level <= mostLevels; node, level = node.Parent, level+1 {
		if withText == nil && (marked[node] || hasContent(node)) {
			withText = node
		}
		switch {
		case withText == nil:
		case isListItem(node), isRepeated(node), marked[node] && node == withText:
			return node
		case marked[node] && classOf(node) != "":
			return node
		case marked[node]:
			// This may be the list, and what has the text a record without the marker.
			return nil
		}
	}
	return nil
}

// isRepeated reports whether an element has a sibling of its kind. Cells and paragraphs are mostly the parts of one record.
func isRepeated(node *html.Node) bool {
	if node.Parent == nil || node.Data == "td" || node.Data == "th" || (classOf(node) == "" && node.Data != "div" && node.Data != "section") {
		return false
	}
	for sibling := range node.Parent.ChildNodes() {
		if sibling != node && sibling.Type == html.ElementNode && sibling.Data == node.Data && classOf(sibling) == classOf(node) {
			return true
		}
	}
	return false
}

func classOf(node *html.Node) string { return markup.Attributes(node.Attr).Get("class") }

func textsOf(element *html.Node) []string {
	var texts []string
	for node := range element.Descendants() {
		if node.Type == html.TextNode {
			texts = append(texts, node.Data)
		}
	}
	return texts
}

// hasContent reports whether an element has any text besides the labels of controls.
func hasContent(element *html.Node) bool {
	return slices.ContainsFunc(textsOf(element), func(text string) bool {
		isLabel := lexicon.ReadName(text).Is(lexicon.Edit, lexicon.Delete, lexicon.View, lexicon.ViewLast, lexicon.Remark, lexicon.Dispose)
		return strings.ContainsFunc(text, unicode.IsLetter) && !isLabel
	})
}

// quotes reports whether an entry is someone else's that only quotes the marker: it has
// words that the scan did not send, and that most of the marked entries lack.
func (f Form) quotes(e entry, all []entry) bool {
	const mostNear, mostInAll = 1, 3
	foreign := func(words []string) int {
		count := 0
		for _, word := range slices.Compact(slices.Sorted(slices.Values(words))) {
			sharing := slices.DeleteFunc(slices.Clone(all), func(other entry) bool { return !slices.Contains(other.controls[0].words, word) })
			if !slices.Contains(f.Words, word) && 2*len(sharing) <= len(all) {
				count++
			}
		}
		return count
	}
	return foreign(e.controls[0].nearWords) > mostNear || foreign(e.controls[0].words) > mostInAll
}
