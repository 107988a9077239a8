package chat

import (
	"regexp"
	"slices"
	"strings"

	"github.com/slack-go/slack"

	"assay/internal/platform/lists"
	"assay/internal/platform/problem"
)

// Command is what was typed after /assay.
type Command struct {
	Verb     string            `json:"verb"`
	Argument string            `json:"argument,omitempty"`
	Flags    map[string]string `json:"flags,omitempty"`
}

// HelpVerb needs no account, and is answered with Help.
const HelpVerb = "help"

type grammar struct {
	verb, argument string
	flags          []string
	usage, does    string
}

var grammars = []grammar{
	{"scan", "an address", []string{"mode", "project"}, "scan URL [--mode quick|standard] [--project NAME]",
		"Starts a scan, quick unless you say otherwise."},
	{"status", "", nil, "status", "Lists the scans that are running or waiting."},
	{"findings", "", []string{"days"}, "findings [--days N]", "Sums up the last seven days, or N."},
	{"report", "a scan's id", []string{"format", "template"}, "report SCAN_ID [--format pdf|html|json|docx] [--template NAME]",
		"Makes a report of a completed scan, and gives you a link."},
}

// Help is the answer to help, or to a command with a mistake, which may be nil.
func Help(mistake error) slack.Msg {
	m := &message{summary: "How to use /assay"}
	if mistake != nil {
		m = saying(capital(mistake.Error()) + ".")
	}
	m.lines(lists.Map(grammars, func(g grammar) markup { return code("/assay "+g.usage) + "\n" + markup(g.does) })...)
	return slack.Msg{ResponseType: slack.ResponseTypeEphemeral, Text: m.summary, Blocks: slack.Blocks{BlockSet: m.blocks}}
}

var (
	// Slack wraps what it takes for a link as <url> or <url|label>.
	wrapped = regexp.MustCompile(`<([^<>|]*)(?:\|([^<>]*))?>`)
	// Keyboards turn two hyphens into a dash, and curl quotes.
	retyped   = strings.NewReplacer("—", "--", "“", `"`, "”", `"`, "‘", "'", "’", "'", "\u200b", "")
	unescaped = strings.NewReplacer("&amp;", "&", "&lt;", "<", "&gt;", ">")
	word      = regexp.MustCompile(`'[^']*'|(?:"[^"]*"|[^\s\pZ])+`)
)

// wordsOf undoes what Slack and keyboards do to a command line.
func wordsOf(text string) []string {
	text = wrapped.ReplaceAllStringFunc(text, func(link string) string {
		parts := wrapped.FindStringSubmatch(link)
		if address, label := parts[1], parts[2]; address == "http://"+label {
			return label // The scheme is Slack's guess. Without one, HTTPS is tried first.
		}
		return parts[1]
	})
	words := word.FindAllString(retyped.Replace(text), -1)
	for i, typed := range words {
		words[i] = unescaped.Replace(strings.Trim(strings.ReplaceAll(typed, `"`, ""), "`'"))
	}
	return words
}

// ParseCommand checks a command's form. Its values are for the service to judge.
func ParseCommand(text string) (Command, error) {
	words := wordsOf(text)
	if len(words) == 0 {
		return Command{Verb: HelpVerb}, nil
	}
	c := Command{Verb: strings.ToLower(words[0]), Flags: map[string]string{}}
	if slices.ContainsFunc(words, func(w string) bool {
		return strings.EqualFold(strings.TrimLeft(w, "-–"), HelpVerb) && (w == words[0] || isFlag(w))
	}) {
		return Command{Verb: HelpVerb}, nil
	}
	at := slices.IndexFunc(grammars, func(g grammar) bool { return g.verb == c.Verb })
	if at < 0 {
		return c, problem.New(problem.Validation, "there is no command %q", problem.Excerpt(words[0]))
	}
	return c, grammars[at].read(&c, words[1:])
}

func isFlag(word string) bool { return strings.HasPrefix(word, "-") || strings.HasPrefix(word, "–") }

func (g grammar) read(c *Command, words []string) error {
	for ; len(words) > 0; words = words[1:] {
		if !isFlag(words[0]) {
			if g.argument == "" || c.Argument != "" {
				return problem.New(problem.Validation, "%s does not expect %q", g.verb, problem.Excerpt(words[0]))
			}
			c.Argument = words[0]
			continue
		}
		name, value, joined := strings.Cut(strings.TrimLeft(words[0], "-–"), "=")
		if name = strings.ToLower(name); name == "" && len(words) > 1 { // a space after the dash
			words[1] = "--" + words[1]
			continue
		}
		if !slices.Contains(g.flags, name) {
			return problem.New(problem.Validation, "%s has no option --%s", g.verb, problem.Excerpt(name))
		}
		if !joined && len(words) > 1 {
			value, words = words[1], words[1:]
		}
		if value == "" {
			return problem.New(problem.Validation, "--%s needs a value", name)
		}
		c.Flags[name] = value
	}
	if g.argument != "" && c.Argument == "" {
		return problem.New(problem.Validation, "%s needs %s", g.verb, g.argument)
	}
	return nil
}
