package crawl

import (
	"regexp"
	"slices"
	"strings"

	"assay/internal/scanner/lexicon"
)

// These are in bytes.
const (
	// longestLabel bounds a heading, label or choice, and longestBareLabel other text in a form. Longer text is prose.
	longestLabel, longestBareLabel = 60, 30
	// maxStepProse and maxStepText bound what the page of a step says.
	maxStepProse, maxStepText = 120, 16 << 10
)

var (
	// stakes are the concepts that keep a page which says one from being taken for a harmless step.
	stakes = []lexicon.Concept{
		lexicon.Irreversible, lexicon.Delete, lexicon.Reset, lexicon.Pay, lexicon.Mail, lexicon.Act, lexicon.Credential, lexicon.LogOut,
		lexicon.Change, lexicon.Dispose, lexicon.Sensitive, lexicon.SensitiveField, lexicon.Commitment,
	}
	// money matches a currency's sign, a number beside a currency's code, or one with two decimals.
	money = regexp.MustCompile(`\p{Sc}|\d[\s\pZ]*(?:[A-Z]{3}\b|[円元원])|\b[A-Z]{3}[\s\pZ]+\d|(?:^|[^\d.])\d+[.,]\d\d(?:$|[^\d.]|\.\D)`)

	labelTags = []string{"title", "h1", "h2", "h3", "h4", "h5", "h6", "label", "legend", "option", "button"}
)

// pageText is what a page says, as evidence of what its forms do.
type pageText struct {
	// own is the text outside the site's layout, and layout that within it, but for links and buttons.
	own, layout []byte
	// prose is the length of the own text that labels nothing, and forms counts the own forms that are posted.
	prose, forms int
}

// inLayout reports whether n stands in a landmark that a site's pages share.
func (n *node) inLayout() bool {
	isContent := func(n *node) bool {
		return slices.Contains([]string{"main", "article", "section", "form", "dialog"}, n.tag)
	}
	landmark := n.closest(func(n *node) bool {
		return slices.Contains([]string{"nav", "header", "footer", "aside"}, n.tag) ||
			slices.Contains([]string{"navigation", "banner", "contentinfo"}, n.Get("role"))
	})
	return landmark != nil && landmark.closest(isContent) == nil
}

func (n *node) isIn(tags ...string) bool {
	return n.closest(func(n *node) bool { return slices.Contains(tags, n.tag) }) != nil
}

func (p *pageText) open(n *node) {
	if n.tag == "form" && n.Is("method", "post") && !n.inLayout() {
		p.forms++
	}
	for _, name := range []string{"placeholder", "aria-label", "title", "alt"} {
		p.read(n, n.Get(name))
	}
}

func (p *pageText) read(n *node, text string) {
	if text = strings.TrimSpace(text); text == "" || len(p.own)+len(p.layout) > maxStepText {
		return
	}
	text = strings.Join(strings.Fields(text), " ")
	if n.inLayout() && !n.isIn("h1") {
		if !n.isIn("a", "button") {
			p.layout = append(append(p.layout, text...), ' ')
		}
		return
	}
	p.own = append(append(p.own, text...), ' ')
	if isLabel := len(text) <= longestLabel && n.isIn(labelTags...) || len(text) <= longestBareLabel && n.isIn("form"); !isLabel {
		p.prose += len(text)
	}
}

// isBare reports whether the page has little besides one form and its labels.
func (p *pageText) isBare() bool {
	return p.forms <= 1 && p.prose <= maxStepProse && len(p.own)+len(p.layout) <= maxStepText
}

// standsAlone reports whether the form is all that its page is for.
func (f *form) standsAlone() bool { return f.page != nil && !f.inLayout && f.page.isBare() }

// hasStakes reports whether the form or its page speaks of anything that an answer could cost or settle.
func (f *form) hasStakes() bool {
	says := func(words lexicon.Phrase) bool { return words.Without(lexicon.WizardName).Has(stakes...) }
	namesStake := func(c *control) bool {
		if c.kind == "hidden" {
			// The names of tokens and state say nothing of the form.
			return lexicon.ReadName(c.name).Has(lexicon.Commitment, lexicon.Pay, lexicon.SensitiveField)
		}
		return says(lexicon.ReadName(c.name)) || says(lexicon.Read(c.Get("value")+" "+c.Get("autocomplete"))) ||
			slices.ContainsFunc(c.options, func(o *control) bool { return says(lexicon.Read(o.Get("value"))) })
	}
	return money.Match(f.page.own) || says(lexicon.Read(string(f.page.own))) || slices.ContainsFunc(f.controls, namesStake) ||
		lexicon.Read(string(f.page.layout)).Has(lexicon.Irreversible, lexicon.Delete, lexicon.Reset, lexicon.Pay)
}
