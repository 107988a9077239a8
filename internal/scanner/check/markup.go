package check

import (
	"iter"
	"strings"

	"golang.org/x/net/html"

	"assay/internal/scanner/page/markup"
)

// Elements yields the elements that a browser would build from a page. Those in
// a template element are left out, since they do nothing.
func Elements(page string) iter.Seq[*html.Node] {
	return func(yield func(*html.Node) bool) {
		if root, err := markup.Parse(page); err == nil {
			walkElements(root, yield)
		} else {
			scanElements(page, yield)
		}
	}
}

func walkElements(parent *html.Node, yield func(*html.Node) bool) bool {
	for node := range parent.ChildNodes() {
		if node.Type != html.ElementNode || node.Data == "template" {
			continue
		}
		if !yield(node) || !walkElements(node, yield) {
			return false
		}
	}
	return true
}

// scanElements serves for pages that are too deep or too large for a tree. Each
// element has at most one child: the text that follows its tag.
func scanElements(page string, yield func(*html.Node) bool) {
	tokens := html.NewTokenizer(strings.NewReader(page))
	var open *html.Node
	for {
		kind, token := tokens.Next(), tokens.Token()
		if open != nil {
			if kind == html.TextToken {
				open.AppendChild(&html.Node{Type: html.TextNode, Data: token.Data})
			}
			if !yield(open) {
				return
			}
			open = nil
		}
		if kind == html.ErrorToken {
			return
		}
		if kind == html.StartTagToken || kind == html.SelfClosingTagToken {
			open = &html.Node{Type: html.ElementNode, Data: token.Data, Attr: token.Attr}
		}
	}
}
