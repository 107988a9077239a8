package network

import (
	"strings"

	"assay/internal/scanner/check"
	"assay/internal/scanner/portscan"
)

// Cleartext finds services whose users must send their passwords unencrypted.
func Cleartext() check.Check {
	return newCheck("cleartext-service", "cleartext_services", []technique{
		inPlainText(portscan.Telnet, portscan.Telnet, telnet),
		inPlainText(portscan.FTP, portscan.FTP, ftpWithoutTLS),
	})
}

func telnet(conn portscan.Conn, at service) check.Attempt {
	switch greeting := conn.Greeting(); {
	case greeting == "":
		return noAnswer()
	case portscan.Recognise(greeting) != portscan.Telnet:
		return check.Attempt{Detail: "The port no longer speaks Telnet."}
	default:
		return shown(at, "", "The greeting negotiates Telnet options.", "The service is Telnet.")
	}
}

func ftpWithoutTLS(conn portscan.Conn, at service) check.Attempt {
	const words = "AUTH TLS\r\n"
	greeting := conn.Greeting()
	answer, _, _ := strings.Cut(conn.Ask(words), "\r")
	switch {
	case greeting == "" || answer == "":
		return noAnswer()
	case portscan.Recognise(greeting) != portscan.FTP || !strings.HasPrefix(answer, "5"):
		return check.Attempt{Detail: "The server offers TLS, or no longer speaks FTP."}
	}
	// A mail server's greeting can look the same, but it has no such command.
	if !strings.HasPrefix(conn.Ask("USER anonymous\r\n"), "331") && !strings.Contains(strings.ToUpper(greeting), "FTP") {
		return check.Attempt{Detail: "The server asks for no password without TLS."}
	}
	return shown(at, words, answer, "The FTP server refused to start TLS.")
}
