package mail

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"time"

	gomail "github.com/wneessen/go-mail"

	"assay/internal/platform"
	"assay/internal/platform/netguard"
)

// smtpTimeout is for connecting, and again for sending one message.
const smtpTimeout = time.Minute

// SMTP is the mail port on a mail server.
type SMTP struct {
	// Roots, if set, replaces the system's certificate authorities.
	Roots *x509.CertPool

	from    Sender
	host    string
	options []gomail.Option
}

// NewSMTP reads smtp[s]://USER:PASSWORD@HOST:PORT. Its error continues a
// sentence about the setting, and repeats no part of the address.
func NewSMTP(address string, from Sender) (*SMTP, error) {
	malformed := errors.New("must be smtp://USER:PASSWORD@HOST:PORT, or smtps://…; percent-encode any of / ? # % in the user and the password")
	u, err := url.Parse(address)
	if err != nil || u.Hostname() == "" || u.Path != "" && u.Path != "/" || u.RawQuery != "" || u.Fragment != "" {
		return nil, malformed
	}
	s, usualPort := &SMTP{from: from, host: u.Hostname()}, "587"
	switch {
	case u.Scheme == "smtps":
		s.options, usualPort = append(s.options, gomail.WithSSL()), "465"
	case u.Scheme != "smtp":
		return nil, malformed
	case netguard.IsLoopback(s.host): // where a relay's certificate is seldom valid, and nobody is in between
		s.options = append(s.options, gomail.WithTLSPolicy(gomail.NoTLS))
	default:
		s.options = append(s.options, gomail.WithTLSPolicy(gomail.TLSMandatory))
	}
	port, err := strconv.ParseUint(cmp.Or(u.Port(), usualPort), 10, 16)
	if err != nil || port == 0 {
		return nil, malformed
	}
	s.options = append(s.options, gomail.WithPort(int(port)), gomail.WithTimeout(smtpTimeout), gomail.WithoutRset())
	if password, _ := u.User.Password(); u.User != nil {
		s.options = append(s.options, gomail.WithUsername(u.User.Username()), gomail.WithPassword(password),
			gomail.WithOpportunisticSMTPAuth(gomail.SMTPAuthPlain, gomail.SMTPAuthLogin))
	}
	return s, nil
}

// Send implements platform.Mailer, over a connection of its own.
func (s *SMTP) Send(ctx context.Context, message platform.Message) error {
	composed, err := s.from.compose(message)
	if err != nil {
		return err
	}
	trust := gomail.WithTLSConfig(&tls.Config{ServerName: s.host, RootCAs: s.Roots, MinVersion: tls.VersionTLS12})
	client, err := gomail.NewClient(s.host, append([]gomail.Option{trust}, s.options...)...)
	if err != nil {
		return fmt.Errorf("smtp: %w", err)
	}
	err = client.DialAndSendWithContext(ctx, composed)
	if err == nil || composed.IsDelivered() { // only the farewell failed
		return nil
	}
	if refusal, ok := errors.AsType[*gomail.SendError](err); ok && refusal.ErrorCode() >= 500 {
		return fmt.Errorf("%w: smtp: %w", platform.ErrMailRefused, err)
	}
	return fmt.Errorf("smtp: %w", err)
}
