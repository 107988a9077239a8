package chat

import (
	"cmp"
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf16"

	"github.com/slack-go/slack"

	"assay/internal/platform/lists"
)

// message is what one post or answer shows. Its blocks stay within Slack's limits, whatever they are given.
type message struct {
	// summary is for notifications and screen readers.
	summary string
	// heading says what kind of message it is, and nothing of a target.
	heading string
	blocks  []slack.Block
}

// Slack's limits, in characters.
const maxHeader, maxSection, maxField = 150, 3000, 2000

var escapes = map[rune]string{'&': "&amp;", '<': "&lt;", '>': "&gt;"}

// escape makes text one line that Slack reads no link or mention from, of at most
// so many characters once escaped. They are counted as UTF-16, which is never fewer.
func escape(text string, most int) string {
	var out strings.Builder
	length := 0
	for _, r := range strings.Join(strings.Fields(text), " ") {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			r = unicode.ReplacementChar
		}
		escaped := cmp.Or(escapes[r], string(r))
		if length += max(len(escapes[r]), utf16.RuneLen(r)); length >= most {
			return out.String() + "…"
		}
		out.WriteString(escaped)
	}
	return out.String()
}

// markup is mrkdwn in which all that others wrote has been escaped.
type markup string

// lookalikes stand in for the characters that mrkdwn formats with, since it has no way to escape them.
var lookalikes = strings.NewReplacer("`", "ˋ", "*", "∗", "~", "∼")

// words shows a short text that others wrote.
func words(text string) markup { return markup(escape(lookalikes.Replace(text), 200)) }

// code shows a path, an address or an id as it is.
func code(text string) markup {
	if text == "" {
		return ""
	}
	return markup("`" + escape(strings.ReplaceAll(text, "`", "%60"), 200) + "`")
}

// moment shows a time in each reader's own zone.
func moment(t time.Time) markup {
	return markup(fmt.Sprintf("<!date^%d^{date_short_pretty} at {time}|%s>", t.Unix(), t.UTC().Format("2 Jan 2006 15:04 UTC")))
}

func mention(userID string) markup { return markup("<@" + escape(userID, 40) + ">") }

func linkTo(address string, text markup) markup {
	return markup("<"+escape(strings.ReplaceAll(address, "|", "%7C"), 1000)+"|") + text + ">"
}

// page gives the address of a page of the dashboard, or "" if the service has no public one.
func (s Service) page(path string) string {
	if s.PublicURL == "" {
		return ""
	}
	return s.PublicURL + path
}

// link leads to a page of the dashboard, and is only its text if there is none.
func (s Service) link(path string, text markup) markup {
	if s.PublicURL == "" {
		return text
	}
	return linkTo(s.page(path), text)
}

func plainText(text string, most int) *slack.TextBlockObject {
	return slack.NewTextBlockObject(slack.PlainTextType, escape(text, most), false, false)
}

func (m markup) object() *slack.TextBlockObject {
	return slack.NewTextBlockObject(slack.MarkdownType, string(m), false, true)
}

// headed begins a message. Its summary is the heading and what it is about.
func headed(heading, about string) *message {
	return &message{heading: heading, summary: escape(heading+": "+about, 300),
		blocks: []slack.Block{slack.NewHeaderBlock(plainText(heading, maxHeader))}}
}

// saying is a message of a few sentences that hold no markup.
func saying(text string) *message { return (&message{summary: escape(text, 300)}).prose(text) }

// prose adds a paragraph in which nothing is markup, unless it is blank.
func (m *message) prose(text string) *message {
	if object := plainText(text, maxSection); object.Text != "" {
		m.blocks = append(m.blocks, slack.NewSectionBlock(object, nil, nil))
	}
	return m
}

// lines adds as many sections as short lines need.
func (m *message) lines(lines ...markup) *message {
	for len(lines) > 0 {
		section := lines[0]
		for lines = lines[1:]; len(lines) > 0 && len(section)+1+len(lines[0]) <= maxSection; lines = lines[1:] {
			section += "\n" + lines[0]
		}
		m.blocks = append(m.blocks, slack.NewSectionBlock(section.object(), nil, nil))
	}
	return m
}

// fields adds up to ten labels and values, given in turn, in two columns. An empty value is left out.
func (m *message) fields(pairs ...markup) *message {
	var fields []*slack.TextBlockObject
	for i := 0; i+1 < len(pairs); i += 2 {
		if field := "*" + pairs[i] + "*\n" + pairs[i+1]; pairs[i+1] != "" && len(field) <= maxField {
			fields = append(fields, field.object())
		}
	}
	m.blocks = append(m.blocks, slack.NewSectionBlock(nil, fields, nil))
	return m
}

// aside adds small print, if there is any.
func (m *message) aside(parts ...markup) *message {
	shown := lists.Filter(parts, func(part markup) bool { return part != "" })
	if elements := lists.Map(shown, func(part markup) slack.MixedElement { return part.object() }); len(elements) > 0 {
		m.blocks = append(m.blocks, slack.NewContextBlock("", elements...))
	}
	return m
}

func number(n int) markup { return markup(fmt.Sprint(n)) }

func capital[T ~string](text T) string {
	if text == "" {
		return ""
	}
	return strings.ToUpper(string(text[:1])) + string(text[1:])
}
