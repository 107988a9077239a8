// Package ldap finds inputs that become part of an LDAP search filter. A
// wildcard that works is no proof, since many searches offer one.
package ldap

import (
	"context"
	"embed"
	"fmt"
	"math/rand/v2"
	"strings"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check"
	"assay/internal/scanner/check/oracle"
)

//go:embed errors.txt
var errorSignatures string

//go:embed advice
var advice embed.FS

const id = "ldap-injection"

// The techniques that are not in payloads.yaml.
const bracket, escapes = "bracket", "escapes"

//go:embed payloads.yaml
var payloadFile []byte

// Injection finds LDAP injection by a syntax error, or by true and false conditions.
func Injection() check.Check {
	return check.Check{ID: id, Class: "ldap_injection", Advice: advice, Input: check.ReadsReplies(search),
		YieldsTo: []string{oracle.Shell}, Kinds: []check.Kind{syntaxError.Kind(), conditions.Kind()}}
}

var syntaxError = oracle.SyntaxError{
	Name: "ldap-error", Language: "an LDAP filter",
	Message: check.MustCompileAny("(?i)", errorSignatures), Excerpt: check.EvidenceOnly,
	Techniques: map[string]oracle.StraySyntax{bracket: {
		Stray: oracle.Ending{Broken: `WORD)((`, Valid: `WORD\29\28\28`}, Mended: "the same brackets escaped",
		// The second is for a filter of one clause.
		Grammar: []oracle.Ending{{Broken: `WORD)(WORD`, Valid: `WORD)(cn=WORD`}, {Broken: `WORD\7z`, Valid: `WORD\7a`}},
	}},
}

var conditions = oracle.Conditions{
	Name: "ldap-boolean", Language: "an LDAP filter", Payloads: check.MustDecode[oracle.Payloads](payloadFile), For: respelling,
}

func search(ctx context.Context, env check.Env, s *check.Screening) ([]check.Candidate, error) {
	if err := oracle.Obstacle(s); err != nil {
		return nil, err
	}
	return check.FirstProved(ctx,
		func() ([]check.Candidate, error) {
			if !s.ValueMatters || s.Claim.Value() == "" || env.Mode == spec.Quick {
				return nil, oracle.Unmatched(s, env.Mode)
			}
			return conditions.SearchWith(ctx, env, id, s, escapes)
		},
		func() ([]check.Candidate, error) { return conditions.Search(ctx, env, id, s) },
		func() ([]check.Candidate, error) {
			if env.Mode == spec.Quick || oracle.SeemsUnread(s, env.Mode) {
				return nil, nil
			}
			return syntaxError.Search(ctx, env, id, s, bracket)
		})
}

func respelling(_ check.Env, claim check.Claim) (oracle.Comparison, bool) {
	return oracle.Comparison{Language: "LDAP", Restores: true, Equals: true, Build: func(holds bool) oracle.Condition {
		value := respelt(claim.Value(), holds)
		return oracle.Condition{Request: claim.Probe(value), Value: value, Text: value}
	}}, claim.Technique == escapes && claim.Value() != ""
}

// respelt writes the first byte of value, and others at random, as a filter's
// escapes. Only a filter reads that as the value, and it matches nothing more.
// Unless same, the first byte becomes a sign that no name begins with. Its escape has
// only digits, as a number's has, for code that merely drops the backslashes.
func respelt(value string, same bool) string {
	const signs = "!#$&@"
	var out strings.Builder
	for i, b := range []byte(value) {
		if i == 0 && !same {
			b = signs[rand.IntN(len(signs))]
		}
		if i == 0 || b > '~' || rand.IntN(2) == 0 {
			fmt.Fprintf(&out, `\%02x`, b)
		} else {
			out.WriteByte(b)
		}
	}
	return out.String()
}
