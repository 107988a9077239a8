// Package mail puts messages in MIME form, and sends them over SMTP.
package mail

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"mime"
	netmail "net/mail"
	"strings"
	"unicode"

	gomail "github.com/wneessen/go-mail"

	"assay/internal/platform"
	"assay/internal/platform/english"
	"assay/internal/platform/ids"
)

// Sender is whom mail comes from.
type Sender struct{ Name, Address string }

// ParseSender reads an address, with or without a name. Its error continues a sentence about the setting.
func ParseSender(text string) (Sender, error) {
	parsed, err := netmail.ParseAddress(text)
	if err != nil || !platform.IsMailAddress(parsed.Address) {
		return Sender{}, errors.New("must be an address, such as reports@example.com or Assay <reports@example.com>")
	}
	return Sender{Name: cmp.Or(parsed.Name, "Assay"), Address: parsed.Address}, nil
}

// Encode gives a message from the sender as it travels.
func (s Sender) Encode(message platform.Message) ([]byte, error) {
	composed, err := s.compose(message)
	if err != nil {
		return nil, err
	}
	var raw bytes.Buffer
	_, err = composed.WriteTo(&raw)
	return raw.Bytes(), err
}

func (s Sender) compose(message platform.Message) (*gomail.Msg, error) {
	if !platform.IsMailAddress(message.To) {
		return nil, fmt.Errorf("%w: its recipient is not one address", platform.ErrMailRefused)
	}
	composed := gomail.NewMsg(gomail.WithNoDefaultUserAgent())
	composed.FromMailAddress(&netmail.Address{Name: s.Name, Address: s.Address})
	composed.ToMailAddress(&netmail.Address{Address: message.To})
	composed.Subject(oneLine(message.Subject))
	composed.SetMessageIDWithValue(localID(message.ID) + s.Address[strings.LastIndex(s.Address, "@"):])
	composed.SetGenHeader("Auto-Submitted", "auto-generated") // or every absent reader's mailbox would answer
	composed.SetBodyString(gomail.TypeTextPlain, message.Text)
	if message.Attachment == nil {
		return composed, nil
	}
	file := message.Attachment.Download
	file.Filename = oneLine(file.Filename)
	kind, parameters, err := mime.ParseMediaType(file.ContentType)
	if err != nil {
		kind = "application/octet-stream"
	}
	return composed, composed.AttachReader(file.Filename, bytes.NewReader(message.Attachment.Content),
		gomail.WithFileContentType(gomail.ContentType(mime.FormatMediaType(kind, parameters))),
		// The library would write a name outside ASCII only in the form that RFC 2231 replaced.
		func(part *gomail.File) { part.Header.Set("Content-Disposition", file.Disposition()) })
}

// oneLine makes text fit for a header, whose lines are limited to 998 bytes.
func oneLine(text string) string {
	const mostCharacters = 200
	words := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	return english.Fit(strings.Join(words, " "), mostCharacters)
}

// localID gives the part of a Message-ID before the @.
func localID(id string) string {
	switch {
	case id == "":
		return ids.New("msg")
	case platform.IsMailAddress(id + "@example.com"):
		return id
	default:
		return ids.Digest(id)
	}
}
