//go:build unix

package awsrig

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/mail"
	"slices"
	"sync"

	"assay/internal/platform/ids"
)

// Mail is a message that SES accepted. It goes nowhere.
type Mail struct {
	To  []string
	Raw []byte
}

// outbox plays SES, of which it knows only SendEmail with a raw message.
type outbox struct {
	mu   sync.Mutex
	sent []Mail
}

// MailTo gives the messages for an address so far, oldest first.
func (r *Rig) MailTo(address string) []Mail {
	r.outbox.mu.Lock()
	defer r.outbox.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(r.outbox.sent), func(m Mail) bool { return !slices.Contains(m.To, address) })
}

func (o *outbox) serve(w http.ResponseWriter, request *http.Request, body []byte) {
	_, message, err := readMail(request, body)
	if err != nil {
		w.Header().Set("X-Amzn-Errortype", "BadRequestException")
		http.Error(w, fmt.Sprintf(`{"message": %q}`, err), http.StatusBadRequest)
		return
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	o.sent = append(o.sent, message)
	_, _ = io.WriteString(w, `{"MessageId": "`+ids.Secret()+`"}`)
}

// readMail holds a call to the limits that SES documents.
func readMail(request *http.Request, body []byte) (from string, _ Mail, _ error) {
	const mostRecipients, mostBytes, longestLine = 50, 40 << 20, 1000
	var call struct {
		Destination struct{ ToAddresses []string }
		Content     struct{ Raw struct{ Data []byte } }
	}
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&call); err != nil || request.Method+" "+request.URL.Path != "POST /v2/email/outbound-emails" {
		return "", Mail{}, errors.Join(errors.New("the rig knows only SendEmail with a raw message"), err)
	}
	message := Mail{To: call.Destination.ToAddresses, Raw: call.Content.Raw.Data}
	if len(message.To) == 0 || len(message.To) > mostRecipients || len(message.Raw) > mostBytes {
		return "", message, errors.New("the message has no recipient, too many, or is too large")
	}
	for line := range bytes.Lines(message.Raw) {
		if len(line) > longestLine || bytes.ContainsFunc(line, func(r rune) bool { return r > '~' }) {
			return "", message, errors.New("a line is too long, or not in ASCII")
		}
	}
	parsed, err := mail.ReadMessage(bytes.NewReader(message.Raw))
	if err != nil {
		return "", message, err
	}
	sender, err := mail.ParseAddress(parsed.Header.Get("From"))
	if err != nil {
		return "", message, err
	}
	return sender.Address, message, nil
}
