package platform

import "context"

// Mailer sends mail from the service's own address.
type Mailer interface {
	// Send hands a message to the mail service. After an error it may have been sent all the same.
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
