// Package nosql finds inputs that become operators or script in the query of a
// document database.
package nosql

import (
	"context"
	"embed"
	"math/rand/v2"
	"regexp"
	"strconv"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanner/check"
	"assay/internal/scanner/check/oracle"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
)

//go:embed advice
var advice embed.FS

const id = "nosql-injection"

// The techniques with operators. None matches a record that the value does not, since the query may be that of a deleteMany.
const equal, misspelt = "equal", "misspelt"

//go:embed payloads.yaml
var payloadFile []byte

// Injection finds NoSQL injection by true and false conditions.
func Injection() check.Check {
	return check.Check{ID: id, Class: "nosql_injection", Advice: advice, Input: check.ReadsReplies(search),
		YieldsTo: []string{oracle.Shell}, Kinds: []check.Kind{conditions.Kind()}}
}

var conditions = oracle.Conditions{
	Name: "nosql-boolean", Language: "NoSQL", Payloads: check.MustDecode[oracle.Payloads](payloadFile), For: comparison,
	Retired: []string{"any-text", "script-any"},
}

func search(ctx context.Context, env check.Env, s *check.Screening) ([]check.Candidate, error) {
	if err := oracle.Obstacle(s); err != nil || oracle.SeemsUnread(s, env.Mode) {
		return nil, err
	}
	var names []string
	var skipped error
	switch {
	case !s.Claim.Input.Nests():
	case s.ValueMatters:
		names = append(names, equal)
	// Operators rename the field, which may be all that shows a request to be a search.
	case oracle.OnlyReads(s.Claim.Template) && gate.Judge(askMisspelt(env, s.Claim, true).Request).Effect != outcome.Create:
		names = append(names, misspelt)
	default:
		skipped = oracle.NoMatch
	}
	if s.Quoting.Breaks && !s.ValueMatters {
		skipped = oracle.NoMatch
	}
	found, err := check.FirstProved(ctx,
		func() ([]check.Candidate, error) { return conditions.SearchWith(ctx, env, id, s, names...) },
		func() ([]check.Candidate, error) { return conditions.Search(ctx, env, id, s) })
	if len(found) > 0 {
		return found, nil
	}
	return nil, check.Gravest(err, skipped)
}

func comparison(env check.Env, claim check.Claim) (oracle.Comparison, bool) {
	c := oracle.Comparison{Language: "NoSQL"}
	switch claim.Technique {
	case equal:
		c.Restores, c.Build = true, func(holds bool) oracle.Condition { return askEqual(env, claim, holds) }
		return c, claim.Input.Nests()
	case misspelt:
		c.Restores, c.Build = true, func(holds bool) oracle.Condition { return askMisspelt(env, claim, holds) }
		c.Wording = "The probe replaces the value with the operators %s, and the control with %s, of which the database lacks one."
		return c, claim.Input.Nests()
	}
	return c, false
}

// askEqual matches the value's own records, or none. Both sides have the same
// operators, so code that refuses or strips them answers both alike.
func askEqual(env check.Env, claim check.Claim, holds bool) oracle.Condition {
	value := claim.Value()
	excluded := value
	if holds {
		excluded = another(env, value)
	}
	return oracle.Condition{
		Request: claim.Template.WithMembers(claim.Input, endpoint.Member{Name: "$eq", Value: value},
			endpoint.Member{Name: "$ne", Value: excluded}),
		Text: "{$eq: " + value + ", $ne: " + excluded + "}",
	}
}

var objectID = regexp.MustCompile(`^[0-9a-f]{24}$`)

// another gives a fresh value of the same type, since a schema may cast it.
func another(env check.Env, value string) string {
	digits := strconv.Itoa(100_000_000 + rand.IntN(900_000_000))
	switch {
	case oracle.IsNumber(value):
		return digits
	case objectID.MatchString(value):
		return value[:len(value)-len(digits)] + digits
	default:
		return env.FreshMarker()
	}
}

// askMisspelt is for a value that matches no record, where only an error can show.
func askMisspelt(env check.Env, claim check.Claim, valid bool) oracle.Condition {
	value, operator := claim.Value(), "$en"
	if valid {
		operator = "$ne"
	}
	other := another(env, value)
	return oracle.Condition{
		Request: claim.Template.WithMembers(claim.Input, endpoint.Member{Name: "$eq", Value: value},
			endpoint.Member{Name: operator, Value: other}),
		Text: "{$eq: " + value + ", " + operator + ": " + other + "}", Fresh: []string{other, "$ne", "$en", "%24ne", "%24en"},
	}
}
