package mail

import (
	"bytes"
	"context"
	"crypto/x509"
	"errors"
	"net"
	"net/http/httptest"
	"reflect"
	"strings"
	"testing"

	gomail "github.com/wneessen/go-mail"

	"assay/internal/platform"
	"assay/internal/platform/mail/mailtest"
	"assay/internal/platform/porttest"
)

var (
	sender = porttest.Must(ParseSender("Sécurité <reports@assay.test>"))
	note   = platform.Message{ID: "note", To: "ana@acme.test", Subject: "Hello", Text: "Hello\n"}
)

func TestAMessageArrivesAsItWasWritten(t *testing.T) {
	server := mailtest.Start(t)
	sent := platform.Message{
		ID: "run.1", To: "ana+reports@acme.test", Subject: strings.Repeat("Отчёт 報告 🔒 ", 9) + "end",
		Text: "Größe\n.\n" + strings.Repeat("x", 2000) + "\n",
		Attachment: &platform.Attachment{
			Download: platform.Download{ContentType: "application/pdf", Filename: `報告 "1".pdf`}, Content: bytes.Repeat([]byte{0, 255, '\n'}, 5000),
		},
	}
	porttest.OK(t, porttest.Must(NewSMTP(server.URL(), sender)).Send(t.Context(), sent))
	got := server.Inbox()[0]
	if !reflect.DeepEqual(got.Message, sent) || got.Header.Get("Message-ID") != "<run.1@assay.test>" ||
		porttest.Must(got.Header.AddressList("From"))[0].Name != "Sécurité" {
		t.Errorf("got %v with the text %.50q", got.Header, got.Text)
	}
}

func TestNoFieldAddsAHeaderOrARecipient(t *testing.T) {
	const extra = "\r\nBcc: other@acme.test"
	message := platform.Message{
		ID: "id" + extra, To: note.To, Subject: "Hello" + extra + strings.Repeat("x", 2000),
		Attachment: &platform.Attachment{Download: platform.Download{ContentType: "text/html" + extra, Filename: "a" + extra}},
	}
	for line := range strings.Lines(string(porttest.Must(sender.Encode(message)))) {
		if strings.HasPrefix(line, "Bcc") || len(line) > 998 {
			t.Errorf("the line %q", line)
		}
	}
	for _, message.To = range []string{note.To + extra, note.To + ", other@acme.test", "Ana <ana@acme.test>", "ä@acme.test", ""} {
		if _, err := sender.Encode(message); !errors.Is(err, platform.ErrMailRefused) {
			t.Errorf("to %q: %v", message.To, err)
		}
	}
}

func TestOnlyAPermanentRefusalIsFinal(t *testing.T) {
	server := mailtest.Start(t)
	for _, tc := range []struct {
		url, to string
		final   bool
	}{
		{server.URL(), "unknown@acme.test", true},
		{server.URL(), "busy@acme.test", false},
		{"smtp://assay:hunter2@" + server.Address, note.To, false},
	} {
		err := porttest.Must(NewSMTP(tc.url, sender)).Send(t.Context(), platform.Message{To: tc.to, Text: "Hello"})
		if err == nil || errors.Is(err, platform.ErrMailRefused) != tc.final || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("to %s: %v", tc.to, err)
		}
	}
}

func TestAServerBeyondLoopbackMustOfferSTARTTLS(t *testing.T) {
	server := mailtest.Start(t)
	mailer := porttest.Must(NewSMTP("smtp://"+mailtest.Login+"@mail.acme.invalid", sender))
	mailer.options = append(mailer.options, gomail.WithDialContextFunc(func(ctx context.Context, network, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, network, server.Address)
	}))
	if err := mailer.Send(t.Context(), note); err == nil || !strings.Contains(err.Error(), "STARTTLS") || len(server.Inbox()) > 0 {
		t.Errorf("error %v, and %d messages", err, len(server.Inbox()))
	}
}

func TestSTARTTLSChecksTheCertificateAndItsName(t *testing.T) {
	issuer := httptest.NewTLSServer(nil)
	issuer.Close()
	server := mailtest.StartWithSTARTTLS(t, issuer.TLS.Certificates...)
	send := func(host string, trusted ...*x509.Certificate) error {
		mailer := porttest.Must(NewSMTP("smtp://"+mailtest.Login+"@"+host, sender))
		mailer.Roots = x509.NewCertPool()
		for _, authority := range trusted {
			mailer.Roots.AddCert(authority)
		}
		mailer.options = append(mailer.options, gomail.WithDialContextFunc(func(ctx context.Context, network, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, network, server.Address)
		}))
		return mailer.Send(t.Context(), note)
	}
	certified := issuer.Certificate().DNSNames[0]
	if send(certified) == nil || send("mail.acme.invalid", issuer.Certificate()) == nil || len(server.Inbox()) > 0 {
		t.Error("an unknown authority, or another name's certificate, was trusted")
	}
	if err := send(certified, issuer.Certificate()); err != nil || len(server.Inbox()) != 1 {
		t.Errorf("error %v, and %d messages", err, len(server.Inbox()))
	}
}

func TestSMTPSChecksTheCertificate(t *testing.T) {
	issuer := httptest.NewTLSServer(nil)
	issuer.Close()
	server := mailtest.Start(t, issuer.TLS.Certificates...)
	mailer := porttest.Must(NewSMTP("smtps://"+mailtest.Login+"@"+server.Address, sender))
	if mailer.Roots = x509.NewCertPool(); mailer.Send(t.Context(), note) == nil {
		t.Error("an unknown authority was trusted")
	}
	mailer.Roots.AddCert(issuer.Certificate())
	if err := mailer.Send(t.Context(), note); err != nil || len(server.Inbox()) != 1 {
		t.Errorf("error %v, and %d messages", err, len(server.Inbox()))
	}
}

func TestAMalformedAddressIsNotRepeated(t *testing.T) {
	for _, address := range []string{"smtp://u:hunter2/x@host", "smtp://u:25/hunter2@host", "smtp://u:hunter2%@host",
		"https://u:hunter2@host", "u:hunter2@host", "smtp://u:hunter2@host:99999"} {
		if _, err := NewSMTP(address, sender); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: %v", address, err)
		}
	}
}
