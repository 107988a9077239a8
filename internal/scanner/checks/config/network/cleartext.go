package network

import (
	"context"
	"strings"

	"assay/internal/scanner/check"
	"assay/internal/scanner/portscan"
)

// Cleartext finds services whose users must send their passwords unencrypted.
func Cleartext() check.Check {
	return newCheck("cleartext-service", "cleartext_services", []technique{
		{name: portscan.Telnet, applies: speaks(portscan.Telnet), look: telnet},
		{name: portscan.FTP, applies: speaks(portscan.FTP), look: ftpWithoutTLS},
	})
}

func telnet(ctx context.Context, at place) (check.Attempt, error) {
	line, err := portscan.Open(ctx, at.network, at.port, nil)
	if err != nil {
		return check.Attempt{}, err
	}
	defer line.Disconnect()
	switch greeting := line.Greeting(); {
	case greeting == "":
		return silent(), context.Cause(ctx)
	case portscan.Recognise(greeting) != portscan.Telnet:
		return check.Attempt{Detail: "The port no longer speaks Telnet."}, nil
	default:
		return shown(at, "", "The greeting negotiates Telnet options.", "The service is Telnet."), nil
	}
}

func ftpWithoutTLS(ctx context.Context, at place) (check.Attempt, error) {
	const words = "AUTH TLS\r\n"
	line, err := portscan.Open(ctx, at.network, at.port, nil)
	if err != nil {
		return check.Attempt{}, err
	}
	defer line.Disconnect()
	greeting := line.Greeting()
	answer, _, _ := strings.Cut(line.Ask(words), "\r")
	switch {
	case greeting == "" || answer == "":
		return silent(), context.Cause(ctx)
	case portscan.Recognise(greeting) != portscan.FTP || !strings.HasPrefix(answer, "5"):
		return check.Attempt{Detail: "The server offers TLS, or no longer speaks FTP."}, nil
	}
	// A mail server's greeting can look the same, but it has no such command.
	if !strings.HasPrefix(line.Ask("USER anonymous\r\n"), "331") && !strings.Contains(strings.ToUpper(greeting), "FTP") {
		return check.Attempt{Detail: "The server asks for no password without TLS."}, nil
	}
	return shown(at, words, answer, "The FTP server refused to start TLS."), nil
}
