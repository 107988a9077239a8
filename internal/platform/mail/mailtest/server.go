// Package mailtest runs a real SMTP server on loopback, for tests.
package mailtest

import (
	"crypto/tls"
	"io"
	"net"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"

	"assay/internal/platform/porttest"
)

// Login is the user and the password that the server demands, as a URL has them.
const Login = "assay:p%2Fss-w0rd"

// Server keeps the mail that it is sent. It refuses for good an address that
// begins with "unknown", and for the moment one that begins with "busy".
type Server struct {
	// Address is HOST:PORT.
	Address string

	mu    sync.Mutex
	inbox []Received
}

// Start runs a server until the test ends. With a certificate it speaks only TLS.
func Start(t testing.TB, certificates ...tls.Certificate) *Server {
	listener := porttest.Must(net.Listen("tcp", "127.0.0.1:0"))
	if len(certificates) > 0 {
		listener = tls.NewListener(listener, &tls.Config{Certificates: certificates})
	}
	return serve(t, listener, nil)
}

// StartWithSTARTTLS runs a server that takes a login, and so any mail, only after STARTTLS.
func StartWithSTARTTLS(t testing.TB, certificates ...tls.Certificate) *Server {
	return serve(t, porttest.Must(net.Listen("tcp", "127.0.0.1:0")), &tls.Config{Certificates: certificates})
}

func serve(t testing.TB, listener net.Listener, startTLS *tls.Config) *Server {
	s := &Server{Address: listener.Addr().String()}
	server := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return &session{server: s}, nil }))
	server.TLSConfig, server.AllowInsecureAuth = startTLS, startTLS == nil
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() { _, _ = server.Close(), listener.Close() })
	return s
}

// URL is the address of a server without TLS, with its login.
func (s *Server) URL() string { return "smtp://" + Login + "@" + s.Address }

// Inbox gives the messages so far, oldest first. Each one's To is its envelope's.
func (s *Server) Inbox() []Received {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.inbox)
}

type session struct {
	server     *Server
	loggedIn   bool
	recipients []string
}

func (*session) AuthMechanisms() []string { return []string{sasl.Plain} }

func (s *session) Auth(string) (sasl.Server, error) {
	return sasl.NewPlainServer(func(_, user, password string) error {
		if s.loggedIn = user == "assay" && password == "p/ss-w0rd"; !s.loggedIn {
			return smtp.ErrAuthFailed
		}
		return nil
	}), nil
}

func (s *session) Mail(string, *smtp.MailOptions) error {
	if !s.loggedIn {
		return smtp.ErrAuthRequired
	}
	return nil
}

func (s *session) Rcpt(to string, _ *smtp.RcptOptions) error {
	switch {
	case strings.HasPrefix(to, "unknown"):
		return &smtp.SMTPError{Code: 550, Message: "no such mailbox"}
	case strings.HasPrefix(to, "busy"):
		return &smtp.SMTPError{Code: 451, Message: "try later"}
	}
	s.recipients = append(s.recipients, to)
	return nil
}

func (s *session) Data(content io.Reader) error {
	raw, err := io.ReadAll(content)
	if err != nil {
		return err
	}
	received, err := Read(raw)
	if err != nil {
		return err
	}
	s.server.mu.Lock()
	defer s.server.mu.Unlock()
	for _, received.To = range s.recipients {
		s.server.inbox = append(s.server.inbox, received)
	}
	return nil
}

func (s *session) Reset()      { s.recipients = nil }
func (*session) Logout() error { return nil }
