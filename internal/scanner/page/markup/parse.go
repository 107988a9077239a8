package markup

import (
	"errors"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

const (
	// maxNodes bounds a tree, in which attributesPerNode attributes count as a node.
	maxNodes          = 200_000
	attributesPerNode = 2
	// maxOpen is how deeply the parser nests, and maxAlike how many equal formatting elements it opens again.
	maxOpen, maxAlike = 512, 3
	// smallPage cannot have a large tree, however it is written.
	smallPage = 1 << 10
)

// ErrTooLarge is the error for a page whose tree would take too much memory.
var ErrTooLarge = errors.New("the page has too many elements")

var (
	// The parser makes these anew in each later block, until they are closed.
	formattingTags = []string{"a", "b", "big", "code", "em", "font", "i", "nobr", "s", "small", "strike", "strong", "tt", "u"}
	voidTags       = []string{"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param", "source", "track", "wbr"}
	// Within these, what is raw text to the tokenizer may be markup to the parser.
	foreignTags = []string{"svg", "math"}
)

// Parse gives a page's tree, as a browser that runs scripts builds it. It fails for one that is too large or too deep.
func Parse(page string) (*html.Node, error) { return parse(page, true) }

// ParseWithoutScripts is Parse for a browser that shows what noscript holds.
func ParseWithoutScripts(page string) (*html.Node, error) { return parse(page, false) }

func parse(page string, scripting bool) (*html.Node, error) {
	if len(page) > smallPage && !fits(page, scripting) {
		return nil, ErrTooLarge
	}
	return html.ParseWithOptions(strings.NewReader(page), html.ParseOptionEnableScripting(scripting))
}

// openTag is an element that has not been closed in order.
type openTag struct {
	name string
	// written is the start tag of a formatting element, or "".
	written string
	nodes   int
}

// treeSize estimates a tree's nodes from its tokens. Bytes are no measure of it: a few hundred formatting
// elements that are left open are copied into every paragraph that follows.
type treeSize struct {
	open []openTag
	// alike counts the open formatting elements by their start tags, and reopened is the nodes of those that would be copied.
	alike                    map[string]int
	nodes, reopened, foreign int
	// anchor is the nodes of the last link, while it is open. A link ends the one before it.
	anchor int
	// mayHaveClosed is set after a tag that can end the open formatting elements.
	mayHaveClosed bool
}

func fits(page string, scripting bool) bool {
	s := treeSize{alike: map[string]int{}}
	tokens := html.NewTokenizer(strings.NewReader(page))
	for kind := tokens.Next(); kind != html.ErrorToken && s.nodes <= maxNodes; kind = tokens.Next() {
		if s.mayHaveClosed && kind != html.EndTagToken {
			s.nodes, s.mayHaveClosed = s.nodes+s.reopened+s.anchor, false
		}
		switch kind {
		case html.StartTagToken, html.SelfClosingTagToken:
			if name := s.start(tokens, kind == html.SelfClosingTagToken); s.foreign > 0 || name == "noscript" && !scripting {
				tokens.NextIsNotRawText()
			}
		case html.EndTagToken:
			name, _ := tokens.TagName()
			s.end(string(name))
		default:
			s.nodes++
		}
	}
	return s.nodes <= maxNodes
}

func (s *treeSize) start(tokens *html.Tokenizer, selfClosing bool) string {
	name, more := tokens.TagName()
	tag, attributes := openTag{name: string(name)}, 0
	for ; more; attributes++ {
		_, _, more = tokens.TagAttr()
	}
	tag.nodes = 1 + attributes/attributesPerNode
	s.nodes += tag.nodes
	switch {
	case tag.name == "a":
		s.anchor, s.mayHaveClosed = tag.nodes, s.anchor > 0
	case slices.Contains(formattingTags, tag.name):
		tag.written = string(tokens.Raw())
		if s.alike[tag.written]++; s.alike[tag.written] <= maxAlike {
			s.reopened += tag.nodes
		}
		s.mayHaveClosed = tag.name == "nobr"
	default:
		s.mayHaveClosed = true
		if slices.Contains(voidTags, tag.name) || selfClosing {
			return tag.name
		}
	}
	if slices.Contains(foreignTags, tag.name) {
		s.foreign++
	}
	if len(s.open) == 2*maxOpen {
		s.open = append(s.open[:0], s.open[maxOpen:]...)
	}
	s.open = append(s.open, tag)
	return tag.name
}

// end takes an element to be closed only if it is the innermost, since the parser ignores many other end tags.
func (s *treeSize) end(name string) {
	last := len(s.open) - 1
	if last < 0 || s.open[last].name != name {
		// A stray end tag makes an element, or splits a formatting element in two.
		s.nodes, s.mayHaveClosed = s.nodes+1+s.reopened+s.anchor, true
		return
	}
	switch tag := s.open[last]; {
	case name == "a":
		s.anchor = 0
	case tag.written != "":
		if s.alike[tag.written] <= maxAlike {
			s.reopened -= tag.nodes
		}
		if s.alike[tag.written]--; s.alike[tag.written] == 0 {
			delete(s.alike, tag.written)
		}
	case slices.Contains(foreignTags, name):
		s.foreign--
	}
	s.open = s.open[:last]
}
