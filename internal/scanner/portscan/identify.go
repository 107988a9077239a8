package portscan

import (
	"context"
	_ "embed"
	"errors"
	"regexp"
	"strings"

	"assay/internal/scanner/gate"
	"assay/internal/scanner/page/signature"
)

// Service is what answered on one port. It holds only words of our own, and a product's name and version.
type Service struct {
	Port uint16 `json:"port"`
	// Protocol is "" when it was not recognised.
	Protocol string `json:"protocol,omitempty"`
	TLS      bool   `json:"tls,omitempty"`
	Product  string `json:"product,omitempty"`
}

// Name names the protocol for people.
func (s Service) Name() string {
	switch {
	case s.TLS && s.Protocol != "":
		return s.Protocol + " over TLS"
	case s.TLS:
		return "TLS"
	case s.Protocol == "":
		return "unknown"
	default:
		return s.Protocol
	}
}

// The protocols that checks ask for.
const (
	FTP       = "FTP"
	HTTP      = "HTTP"
	Memcached = "Memcached"
	Redis     = "Redis"
	Telnet    = "Telnet"
)

//go:embed services.txt
var table string

var signatures = signature.Table(table, "")

var product = regexp.MustCompile(`(?m)(?:^SSH-[\d.]+-|^(?i:server): |^220[ -].*?\(?)([A-Za-z][A-Za-z-]{1,24})[_/ ]v?(\d+\.\d[\w.]{0,12})`)

const (
	// plainRequest has no Host line, which some databases log as an attack.
	plainRequest = "GET / HTTP/1.0\r\n\r\n"
	// postgresHello asks whether the server offers TLS, and is answered with one letter.
	postgresHello = "\x00\x00\x00\x08\x04\xd2\x16\x2f"
)

// Identify takes up to four connections to learn what listens on a port. An
// error means that nothing does, or that the gate refused or stopped the attempt.
func Identify(ctx context.Context, network gate.Connector, target string, port uint16) (Service, error) {
	service := Service{Port: port}
	conn, err := Open(ctx, network, port, nil)
	if err != nil {
		return service, err
	}
	greeting := conn.Greeting()
	conn.Disconnect()
	if greeting != "" {
		return service.recognise(greeting), nil
	}

	conn, err = Open(ctx, network, port, AnyTLS(Host(target)))
	service.TLS = err == nil
	if _, plain := errors.AsType[*HandshakeError](err); plain {
		conn, err = Open(ctx, network, port, nil)
	}
	if err != nil {
		return service, gate.Interruption(ctx, err)
	}
	service = service.recognise(conn.Ask(plainRequest))
	conn.Disconnect()
	if service.Protocol != "" || service.TLS {
		return service, context.Cause(ctx)
	}

	if conn, err = Open(ctx, network, port, nil); err != nil {
		return service, gate.Interruption(ctx, err)
	}
	defer conn.Disconnect()
	if answer := conn.Ask(postgresHello); answer == "S" || answer == "N" {
		service.Protocol = "PostgreSQL"
	}
	return service, context.Cause(ctx)
}

func (s Service) recognise(answer string) Service {
	var latin strings.Builder
	for _, b := range []byte(answer) {
		latin.WriteRune(rune(b))
	}
	for _, known := range signatures() {
		if known.Pattern.MatchString(latin.String()) {
			s.Protocol = known.Name
			break
		}
	}
	if m := product.FindStringSubmatch(answer); m != nil {
		s.Product = m[1] + " " + m[2]
	}
	return s
}

// Recognise names the protocol of a greeting, or gives "".
func Recognise(greeting string) string { return Service{}.recognise(greeting).Protocol }
