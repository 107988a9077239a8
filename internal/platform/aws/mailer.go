package aws

import (
	"context"
	"errors"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/service/sesv2"
	"github.com/aws/aws-sdk-go-v2/service/sesv2/types"

	"assay/internal/platform"
	"assay/internal/platform/mail"
)

// Mailer is the mail port on SES, which replaces a message's Message-ID with one of its own.
type Mailer struct {
	client *sesv2.Client
	from   mail.Sender
}

// Send implements platform.Mailer.
func (m Mailer) Send(ctx context.Context, message platform.Message) error {
	raw, err := m.from.Encode(message)
	if err != nil {
		return err
	}
	// With no FromEmailAddress, SES keeps the message's own From, and so the sender's name.
	_, err = m.client.SendEmail(ctx, &sesv2.SendEmailInput{
		Destination: &types.Destination{ToAddresses: []string{message.To}},
		Content:     &types.EmailContent{Raw: &types.RawMessage{Data: raw}},
	})
	_, rejected := errors.AsType[*types.MessageRejected](err)
	_, malformed := errors.AsType[*types.BadRequestException](err)
	switch {
	case rejected, malformed:
		return fmt.Errorf("%w: ses: %w", platform.ErrMailRefused, err)
	case err != nil:
		return fmt.Errorf("ses: %w", err)
	}
	return nil
}
