// Package network checks what listens on a host's ports: services that ask for
// no credentials, logins without encryption, and TLS. Every flaw is read
// directly from a greeting, a handshake or a request for the version.
package network

import (
	"context"
	"embed"
	"net/http"
	"strconv"
	"strings"

	"assay/internal/scanner/check"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/portscan"
)

//go:embed advice
var advice embed.FS

// service is the port that a claim is about.
type service struct {
	network gate.Connector
	// target is an address on the host.
	target string
	port   uint16
}

func (p service) address() string { return portscan.Address(p.target, p.port) }

// technique is one way of showing a flaw. try sets Detail whatever it finds.
type technique struct {
	name    string
	applies func(portscan.Service) bool
	try     func(ctx context.Context, at service) (check.Attempt, error)
}

// newCheck makes a check that reports, for each port, the first of its techniques that shows.
func newCheck(id, class string, techniques []technique) check.Check {
	kind := check.Kind{Name: id, Version: 1}
	kind.Try = func(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
		return try(ctx, env, claim, techniques)
	}
	return check.Check{
		ID: id, Class: class, Advice: advice, Kinds: []check.Kind{kind},
		Service: func(ctx context.Context, env check.Env, target string, open portscan.Service) ([]check.Candidate, error) {
			var skipped error
			for _, t := range techniques {
				if !t.applies(open) {
					continue
				}
				attempt, err := t.try(ctx, service{env.Network, target, open.Port})
				if err != nil {
					return nil, err
				}
				if attempt.Doubt != "" {
					skipped = check.Skipped(attempt.Doubt)
				}
				if attempt.Shown {
					return []check.Candidate{check.NewCandidate(id, kind, check.Claim{
						Template: endpoint.Template{Method: portscan.Method, URL: check.Page(target).Origin() + "/", Route: "/"},
						Input:    endpoint.Input{In: portscan.Input, Name: strconv.Itoa(int(open.Port))},
						Marker:   env.Marker, Technique: t.name,
					})}, nil
				}
			}
			return nil, skipped
		},
	}
}

func try(ctx context.Context, env check.Env, claim check.Claim, techniques []technique) (check.Attempt, error) {
	port, err := strconv.ParseUint(claim.Input.Name, 10, 16)
	t, known := check.Find(techniques, func(t technique) bool { return t.name == claim.Technique })
	if !known || err != nil || env.Network == nil {
		return check.Attempt{}, claim.UnknownTechnique()
	}
	attempt, err := t.try(ctx, service{env.Network, claim.Template.URL, uint16(port)})
	if gate.IsClosedPort(err) {
		return check.Attempt{Detail: "The port is closed."}, nil
	}
	return attempt, err
}

// shown is the attempt of a flaw that showed in answer, after sent.
func shown(at service, sent, evidence, detail string) check.Attempt {
	escaped := strings.NewReplacer("\r", `\r`, "\n", `\n`).Replace(sent)
	return check.Attempt{
		Shown: true, Evidence: evidence, Detail: detail, Excerpt: check.EvidenceOnly,
		Probe: check.Exchange{
			Request: endpoint.Request{Method: portscan.Method, URL: "tcp://" + at.address(), Body: []byte(sent)},
			Reply:   &endpoint.Response{Header: http.Header{}, Body: []byte(evidence)},
		},
		Command: "printf '" + escaped + "' | curl --silent --max-time 3 --globoff 'telnet://" + at.address() + "'",
	}
}

// noAnswer is the attempt of a service that gave nothing to judge.
func noAnswer() check.Attempt {
	return check.Attempt{Doubt: "The port is open, but the service did not answer. Test again when it is up."}
}

// inPlainText is a technique that talks to a service of one protocol over a connection without TLS.
func inPlainText(name, protocol string, talk func(conn portscan.Conn, at service) check.Attempt) technique {
	applies := func(s portscan.Service) bool { return s.Protocol == protocol && !s.TLS }
	return technique{name: name, applies: applies, try: func(ctx context.Context, at service) (check.Attempt, error) {
		conn, err := portscan.Open(ctx, at.network, at.port, nil)
		if err != nil {
			return check.Attempt{}, err
		}
		defer conn.Disconnect()
		attempt := talk(conn, at)
		if attempt.Doubt != "" {
			// The service may seem silent only because the scan was stopped.
			err = context.Cause(ctx)
		}
		return attempt, err
	}}
}
