package slacktest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf16"

	"assay/internal/platform/lists"
)

// Message is a post or a private answer.
type Message struct {
	// Channel has its #, and is empty for a private answer.
	Channel string
	// Heading is the header block's text, and Text all that is shown, a line for each part.
	Heading, Text string
	Buttons       []Button

	channelID, ts string
}

// Button is a button of a message.
type Button struct{ Label, ActionID, Value, URL string }

// Says reports whether the message shows all of parts.
func (m Message) Says(parts ...string) bool {
	return !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(m.Text, part) })
}

// Labels lists those of the buttons.
func (m Message) Labels() []string {
	return lists.Map(m.Buttons, func(b Button) string { return b.Label })
}

type text struct {
	Type     string `json:"type"`
	Text     string `json:"text"`
	Emoji    *bool  `json:"emoji"`
	Verbatim *bool  `json:"verbatim"`
}

type button struct {
	Type     string `json:"type"`
	Text     text   `json:"text"`
	ActionID string `json:"action_id"`
	Value    string `json:"value"`
	URL      string `json:"url"`
}

type block struct {
	Type     string          `json:"type"`
	Text     *text           `json:"text"`
	Fields   []text          `json:"fields"`
	Elements json.RawMessage `json:"elements"`
}

func decode(data []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	return decoder.Decode(into)
}

// read holds a message to Block Kit's limits. It also refuses what Slack would take, and then ping a crowd for.
func read(fallback string, data []byte) (m Message, _ error) {
	var blocks []block
	if err := decode(data, &blocks); err != nil {
		return m, err
	}
	faults := []error{within("text", length(fallback), 4000), within("blocks", len(blocks), 50), checkControls(fallback, false)}
	for _, b := range blocks {
		faults = append(faults, m.add(b))
	}
	return m, errors.Join(faults...)
}

func (m *Message) add(b block) error {
	var faults []error
	switch b.Type {
	case "header":
		if b.Text == nil || b.Text.Type != "plain_text" {
			return errors.New("a header needs plain text")
		}
		m.Heading = b.Text.Text
		return m.show(*b.Text, 150)
	case "section":
		if b.Text != nil {
			faults = append(faults, m.show(*b.Text, 3000))
		}
		if b.Text == nil || b.Fields != nil {
			faults = append(faults, within("fields", len(b.Fields), 10))
		}
		for _, field := range b.Fields {
			faults = append(faults, m.show(field, 2000))
		}
	case "context":
		var texts []text
		faults = append(faults, decode(b.Elements, &texts), within("context", len(texts), 10))
		for _, t := range texts {
			faults = append(faults, m.show(t, 3000))
		}
	case "actions":
		var buttons []button
		faults = append(faults, decode(b.Elements, &buttons), within("actions", len(buttons), 25))
		for _, each := range buttons {
			faults = append(faults, m.addButton(each))
		}
	default:
		return fmt.Errorf("a block of type %q", b.Type)
	}
	return errors.Join(faults...)
}

func (m *Message) addButton(b button) error {
	if b.Type != "button" || b.Text.Type != "plain_text" || b.URL != "" && (!strings.HasPrefix(b.URL, "http") || len(b.URL) > 3000) ||
		slices.ContainsFunc(m.Buttons, func(other Button) bool { return other.ActionID == b.ActionID }) {
		return fmt.Errorf("a malformed or repeated button: %+v", b)
	}
	m.Buttons = append(m.Buttons, Button{b.Text.Text, b.ActionID, b.Value, b.URL})
	return errors.Join(within("label", length(b.Text.Text), 75), within("value", length(b.Value), 2000),
		within("action_id", length(b.ActionID), 255))
}

func (m *Message) show(t text, most int) error {
	m.Text += t.Text + "\n"
	switch {
	case t.Type == "plain_text" && t.Verbatim == nil, t.Type == "mrkdwn" && t.Emoji == nil && t.Verbatim != nil && *t.Verbatim:
		return errors.Join(within(t.Type, length(t.Text), most), checkControls(t.Text, t.Type == "mrkdwn"))
	default:
		return fmt.Errorf("a text with the wrong members, or one in which Slack would look for mentions: %+v", t)
	}
}

// harmless are links, dates and mentions of one person.
var harmless = regexp.MustCompile(`<(https?://[^<>|]+\|[^<>]+|!date\^\d+\^[^<>|]+\|[^<>]+|@[UW][A-Z0-9]+)>`)

func checkControls(text string, isMarkup bool) error {
	if isMarkup {
		text = harmless.ReplaceAllString(text, "")
	}
	if strings.ContainsAny(strings.NewReplacer("&amp;", "", "&lt;", "", "&gt;", "").Replace(text), "&<>") {
		return fmt.Errorf("a control character is not escaped: %.300q", text)
	}
	return nil
}

func length(text string) int { return len(utf16.Encode([]rune(text))) }

func within(what string, count, most int) error {
	if count < 1 || count > most {
		return fmt.Errorf("%s has %d, and needs from 1 to %d", what, count, most)
	}
	return nil
}
