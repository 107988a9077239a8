package network

import (
	"context"
	"regexp"
	"strings"

	"assay/internal/scanner/check"
	"assay/internal/scanner/portscan"
)

// Unprotected finds data stores and control interfaces that serve anyone.
func Unprotected() check.Check {
	get := func(path string) string { return "GET " + path + " HTTP/1.0\r\n\r\n" }
	const answered = `(?s)^HTTP/1\.[01] 200 .*`
	return newCheck("unprotected-service", "exposed_services", []technique{
		question("Redis", portscan.Redis, "PING\r\n", `^(\+PONG)`),
		question("Memcached", portscan.Memcached, "version\r\n", `^(VERSION [\w.]+)`),
		question("Elasticsearch", portscan.HTTP, get("/_cluster/health"), answered+`"cluster_name".*("number_of_data_nodes" ?: ?\d+)`),
		question("Docker", portscan.HTTP, get("/version"), answered+`("MinAPIVersion":"[\d.]+")`),
		{name: "anonymous FTP", applies: speaks(portscan.FTP), look: anonymousFTP},
	})
}

// question is a harmless request that the product answers only for those whom
// it lets in. The group in welcome is the evidence.
func question(product, protocol, words, welcome string) technique {
	pattern := regexp.MustCompile(welcome)
	return technique{name: product, applies: speaks(protocol), look: func(ctx context.Context, at place) (check.Attempt, error) {
		line, err := portscan.Open(ctx, at.network, at.port, nil)
		if err != nil {
			return check.Attempt{}, err
		}
		defer line.Hang()
		answer := line.Ask(words)
		switch m := pattern.FindStringSubmatch(answer); {
		case m != nil:
			return shown(at, words, m[1], product+" answered a client that gave no credentials."), nil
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
	defer line.Hang()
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
