package ticket

import (
	"fmt"
	"regexp"
	"strings"

	"assay/internal/platform/english"
	"assay/internal/platform/lists"
)

const maxGitHubTitle, maxGitHubBody = 256, 65_536

var (
	// ordinaryWord holds nothing that Markdown or GitHub acts on.
	ordinaryWord = regexp.MustCompile(`^[("]?[\pL\pN][\pL\pN'’-]*[)"]?[.,;:?!]?$`)
	// crossReference is such a word that GitHub would still link to an issue or a commit.
	crossReference = regexp.MustCompile(`(?i)gh-[0-9]|\b[0-9a-f]{7,40}\b`)
	listNumber     = regexp.MustCompile(`^[0-9]+[.)]$`)
	titleTrigger   = regexp.MustCompile(`(?i)[@#]|\bgh-`)
)

// githubTitle breaks mentions and references with an invisible joiner, since a title has no way to escape them.
func githubTitle(title string) string {
	return english.FitUTF16(titleTrigger.ReplaceAllString(strings.ReplaceAll(title, "`", "'"), "$0\u2060"), maxGitHubTitle)
}

// markdown draws an issue for GitHub. A backslash does not stop a mention
// there, but code does, so whatever is not an ordinary word is set as code.
// Markdown is only written here, which goldmark, a parser, does not do.
func markdown(content issue) string {
	return within(content, maxGitHubBody, func(parts []part) string {
		return strings.Join(lists.Map(parts, markdownOf), "\n\n")
	}, length)
}

func markdownOf(p part) string {
	switch p.style {
	case prose:
		return fmt.Sprintf("### %s\n\n%s", p.label, words(p.text))
	case fact:
		return fmt.Sprintf("**%s:** %s", p.label, words(p.text))
	case literal:
		return fmt.Sprintf("**%s:** %s", p.label, codeSpan(p.text))
	case hyperlink:
		return fmt.Sprintf("[%s](<%s>)", p.label, p.text)
	default: // indented, because no content can close that as it could a fence
		return fmt.Sprintf("**%s**\n\n    %s", p.label, strings.ReplaceAll(p.text, "\n", "\n    "))
	}
}

func words(text string) string {
	all := strings.Fields(text)
	for i, word := range all {
		if !ordinaryWord.MatchString(word) || crossReference.MatchString(word) || i == 0 && listNumber.MatchString(word) {
			all[i] = codeSpan(word)
		}
	}
	return strings.Join(all, " ")
}

// codeSpan takes one line. A backtick in it becomes a look-alike, and so cannot end the span.
func codeSpan(text string) string { return "`" + strings.ReplaceAll(text, "`", "ˋ") + "`" }
