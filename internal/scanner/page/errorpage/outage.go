// Package errorpage recognises, by their English wording, replies that report an
// outage under an ordinary status.
package errorpage

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/page/prefilter"
)

// maxNotice is the most text that a page may have and be only a notice.
const maxNotice = 800

const (
	adverbs = `(?:(?:currently|temporarily|briefly) )*`
	subject = `(?:we|site|website|service|system|server|application|app)(?: is| are|['’]re)`
	upkeep  = `(?:(?:down|offline|closed|unavailable) for|under|undergoing|performing|in) (?:some )?(?:(?:scheduled|planned|routine) )?maintenance`
	state   = `(?:` + upkeep + `|unavailable|offline|down)`
)

var (
	// A headline must say nothing else, and a sentence must be about the site as it is now.
	headline = regexp.MustCompile(`^\W*(?:sorry\W+)?(?:(?:(?:the |this |our )?(?:site|website|service|system) )?` + adverbs +
		`(?:` + upkeep + `|unavailable|offline|maintenance (?:mode|in progress))|(?:site|website) maintenance|` +
		`(?:we(?:['’]ll| will) )?(?:be )?(?:right back|back (?:soon|shortly)))\W*$`)
	sentence = regexp.MustCompile(`\b` + subject + ` ` + adverbs + `(?:` + upkeep + `|` + state + `(?:[.,!]|$| right now| at the moment))|` +
		`^\W*` + adverbs + `(?:down|unavailable) for (?:scheduled )?maintenance[.,!]`)
	trouble = regexp.MustCompile(`\b(?:unavailable|not available|maintenance|outage|offline|(?:is|are) ` + adverbs + `(?:down|disabled)|` +
		`try (?:again )?later|back (?:soon|shortly)|went wrong|timed out|technical (?:difficulties|problems?)|error (?:has )?occurred|` +
		`(?:database|internal|server) error|connection (?:refused|failed)|(?:could not|couldn['’]t|cannot|unable to|failed to) (?:connect|search|load|reach))\b`)
)

// IsNotice reports whether a reply is a short page that says that the site is down.
func IsNotice(reply *endpoint.Response) bool {
	runs, length := shown(reply), 0
	for _, run := range runs {
		length += len(run.text)
	}
	return length <= maxNotice && slices.ContainsFunc(runs, func(run run) bool {
		return sentence.MatchString(run.text) || (run.heading && headline.MatchString(run.text))
	})
}

// Phrases lists, sorted, the words of trouble that a reply shows. Sound pages
// have them too, so they mean something only when they are new.
func Phrases(reply *endpoint.Response) []string {
	var phrases []string
	for _, run := range shown(reply) {
		if prefilter.MayMatch(trouble, run.text) {
			phrases = append(phrases, trouble.FindAllString(run.text, -1)...)
		}
	}
	slices.Sort(phrases)
	return slices.Compact(phrases)
}

// run is a stretch of text in lower case, with single spaces.
type run struct {
	text    string
	heading bool
}

// shown gives the text that a reader sees. Text that no element holds counts as a heading.
func shown(reply *endpoint.Response) []run {
	plain := func(text string) string { return strings.ToLower(strings.Join(strings.Fields(text), " ")) }
	if !reply.IsHTML() {
		return []run{{plain(reply.Text()), true}}
	}
	var runs []run
	element := "body"
	tokens := html.NewTokenizer(strings.NewReader(reply.Text()))
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		switch {
		case kind == html.StartTagToken:
			name, _ := tokens.TagName()
			element = string(name)
		case kind == html.EndTagToken:
			element = ""
		case kind == html.TextToken && element != "script" && element != "style":
			if text := plain(string(tokens.Text())); text != "" {
				runs = append(runs, run{text, slices.Contains([]string{"title", "h1", "h2", "body"}, element)})
			}
		}
	}
	return runs
}
