package network

import (
	"context"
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
	techniques = append(techniques, technique{name: "anonymous FTP", applies: speaks(portscan.FTP), look: anonymousFTP})
	return newCheck("unprotected-service", "exposed_services", techniques)
}

// fingerprint is a harmless request that a product answers only for those whom
// it lets in. The group in Answer is the evidence.
type fingerprint struct {
	Product, Protocol, Request string
	Answer                     *regexp.Regexp
}

func (f fingerprint) technique() technique {
	return technique{name: f.Product, applies: speaks(f.Protocol), look: func(ctx context.Context, at place) (check.Attempt, error) {
		line, err := portscan.Open(ctx, at.network, at.port, nil)
		if err != nil {
			return check.Attempt{}, err
		}
		defer line.Disconnect()
		answer := line.Ask(f.Request)
		switch m := f.Answer.FindStringSubmatch(answer); {
		case m != nil:
			return shown(at, f.Request, m[1], f.Product+" answered a client that gave no credentials."), nil
		case answer == "":
			return silent(), context.Cause(ctx)
		default:
			return check.Attempt{Detail: "The service no longer serves a client without credentials."}, nil
		}
	}}
}

func anonymousFTP(ctx context.Context, at place) (check.Attempt, error) {
	const user, password = "USER anonymous\r\n", "PASS assay@scanner.invalid\r\n"
	line, err := portscan.Open(ctx, at.network, at.port, nil)
	if err != nil {
		return check.Attempt{}, err
	}
	defer line.Disconnect()
	if line.Greeting() == "" {
		return silent(), context.Cause(ctx)
	}
	answer := line.Ask(user)
	if strings.HasPrefix(answer, "331") {
		answer = line.Ask(password)
	}
	switch {
	case answer == "":
		return silent(), context.Cause(ctx)
	case !strings.HasPrefix(answer, "230"):
		return check.Attempt{Detail: "The server refuses the anonymous user."}, nil
	}
	first, _, _ := strings.Cut(answer, "\r")
	attempt := shown(at, user+password, first, "The FTP server let the anonymous user in. No file was listed or read.")
	attempt.Variant = "ftp"
	return attempt, nil
}
