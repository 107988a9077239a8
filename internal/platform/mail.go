package platform

import (
	"context"
	"errors"
	"net/mail"
	"strings"
)

// ErrMailRefused means that a message was turned down for good, so sending it again is of no use.
var ErrMailRefused = errors.New("the message was refused")

// Mailer sends mail from the service's own address.
type Mailer interface {
	// Send hands a message to the mail service. After any error but
	// ErrMailRefused it may have been sent all the same.
	Send(ctx context.Context, message Message) error
}

// Message is a mail in plain text, to one recipient.
type Message struct {
	// ID becomes its Message-ID. A message that is sent again keeps it, so that a mailbox can drop the copy.
	ID                string
	To, Subject, Text string
	// Attachment is optional.
	Attachment *Attachment
}

// Attachment is a file in a message.
type Attachment struct {
	Download
	Content []byte
}

// IsMailAddress reports whether text is one bare address, in the ASCII that every mail service takes.
func IsMailAddress(text string) bool {
	const longest = 254
	parsed, err := mail.ParseAddress(text)
	hasOddCharacter := strings.ContainsFunc(text, func(r rune) bool { return r <= ' ' || r > '~' })
	return err == nil && parsed.Address == text && len(text) <= longest && !hasOddCharacter
}
