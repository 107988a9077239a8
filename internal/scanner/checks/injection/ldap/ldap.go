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
	"assay/internal/scanner/lexicon"
)

//go:embed errors.txt
var errorSignatures string

//go:embed advice
var advice embed.FS

const id = "ldap-injection"

// The techniques.
const (
	bracket  = "bracket"
	escapes  = "escapes"
	anyEntry = "any-entry"
)

// Injection finds LDAP injection by a syntax error, or by true and false conditions.
func Injection() check.Check {
	return check.Check{ID: id, Class: "ldap_injection", Advice: advice, Input: check.ReadsReplies(search),
		Kinds: []check.Kind{syntaxError.Kind(), conditions.Kind()}}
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

var directoryName = lexicon.MustPattern("checks", "ldap_parameter")

func search(ctx context.Context, env check.Env, s *check.Screening) ([]check.Candidate, error) {
	switch skip, err := oracle.SkipRareChecks(s, env.Mode); {
	case skip:
		return nil, err
	case env.Mode == spec.Quick:
		return nil, oracle.InQuick
	}
	respells := s.ValueMatters && len(s.Claim.Value()) > 1
	hinted := directoryName.MatchString(s.Claim.Input.Name) || env.Mode == spec.Deep
	byConditions := func() ([]check.Candidate, error) {
		switch {
		case respells:
			return conditions.Search(ctx, env, id, s, []string{escapes})
		case !oracle.MayWiden(s.Claim.Template):
			return nil, oracle.NoMatch
		default:
			return conditions.Search(ctx, env, id, s, []string{anyEntry})
		}
	}
	return check.FirstProved(ctx, byConditions, func() ([]check.Candidate, error) {
		if !hinted && (respells || oracle.MayWiden(s.Claim.Template)) {
			return nil, nil
		}
		return syntaxError.Search(ctx, env, id, s, bracket)
	})
}

var conditions = oracle.Conditions{Name: "ldap-boolean", For: comparison}

func comparison(env check.Env, claim check.Claim) (oracle.Comparison, bool) {
	c := oracle.Comparison{Language: "LDAP", Restores: claim.Technique == escapes, Widens: claim.Technique == anyEntry}
	switch {
	case c.Restores && claim.Value() != "":
		c.Build = func(holds bool) oracle.Condition {
			value := respelt(claim.Value(), holds)
			return oracle.Condition{Request: claim.Probe(value), Value: value, Text: value}
		}
	case c.Widens:
		c.Build = func(holds bool) oracle.Condition {
			marker, operator := env.FreshMarker(), "&"
			if holds {
				operator = "!"
			}
			value := "*)(" + operator + "(cn=" + marker + ")"
			return oracle.Condition{Request: claim.Probe(value), Value: value, Text: value, Echo: marker}
		}
	}
	return c, c.Build != nil
}

// respelt writes the first byte of value, and others at random, as a filter's
// escapes. Only a filter reads that as the value, and it matches nothing more.
// Unless same, the first byte becomes a sign that no name begins with.
func respelt(value string, same bool) string {
	const signs = "~^`{}"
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
