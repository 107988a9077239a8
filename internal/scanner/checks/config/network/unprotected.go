package network

import (
	_ "embed"
	"regexp"
	"strings"

	"assay/internal/scanner/check"
	"assay/internal/scanner/portscan"
)

//go:embed services.yaml
var fingerprintFile []byte

var fingerprints = check.MustDecode[[]fingerprint](fingerprintFile)

// Unprotected finds data stores and control interfaces that serve anyone.
func Unprotected() check.Check {
	var techniques []technique
	for _, f := range fingerprints {
		techniques = append(techniques, f.technique())
	}
	techniques = append(techniques, inPlainText("anonymous FTP", portscan.FTP, anonymousFTP))
	return newCheck("unprotected-service", "exposed_services", techniques)
}

// fingerprint is a harmless request that a product answers only for those whom
// it lets in. The group in Answer is the evidence.
type fingerprint struct {
	Product, Protocol, Request string
	Answer                     *regexp.Regexp
}

func (f fingerprint) technique() technique {
	return inPlainText(f.Product, f.Protocol, func(conn portscan.Conn, at service) check.Attempt {
		answer := conn.Ask(f.Request)
		switch m := f.Answer.FindStringSubmatch(answer); {
		case m != nil:
			return shown(at, f.Request, m[1], f.Product+" answered a client that gave no credentials.")
		case answer == "":
			return noAnswer()
		default:
			return check.Attempt{Detail: "The service no longer serves a client without credentials."}
		}
	})
}

func anonymousFTP(conn portscan.Conn, at service) check.Attempt {
	const user, password = "USER anonymous\r\n", "PASS assay@scanner.invalid\r\n"
	if conn.Greeting() == "" {
		return noAnswer()
	}
	answer := conn.Ask(user)
	if strings.HasPrefix(answer, "331") {
		answer = conn.Ask(password)
	}
	switch {
	case answer == "":
		return noAnswer()
	case !strings.HasPrefix(answer, "230"):
		return check.Attempt{Detail: "The server refuses the anonymous user."}
	}
	first, _, _ := strings.Cut(answer, "\r")
	attempt := shown(at, user+password, first, "The FTP server let the anonymous user in. No file was listed or read.")
	attempt.Variant = "ftp"
	return attempt
}
