package sqli

import (
	"context"
	_ "embed"
	"strings"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check"
	"assay/internal/scanner/check/oracle"
)

// sleepPayload appends a delay of SECONDS to a value, and matches the rows that the
// value does. The delay is in the FROM of a subquery that refers to no row, which
// the database evaluates once however many rows the statement reads.
type sleepPayload struct {
	Name, Suffix string
	Numeric      bool
	DeepOnly     bool `yaml:"deep_only"`
}

//go:embed sleeps.yaml
var payloadFile []byte

var sleepPayloads = check.MustDecode[[]sleepPayload](payloadFile)

func searchDelays(ctx context.Context, env check.Env, s *check.Screening) ([]check.Candidate, error) {
	switch skip, err := oracle.SkipRareChecks(s, env.Mode); {
	case skip:
		return nil, err
	case env.Mode != spec.Quick || s.QuoteMatters:
	case s.ValueMatters:
		return nil, nil
	default:
		return nil, oracle.InQuick
	}
	var names []string
	for _, p := range sleepPayloads {
		if (!p.Numeric || oracle.IsNumber(s.Claim.Value())) && (!p.DeepOnly || env.Mode == spec.Deep) {
			names = append(names, p.Name)
		}
	}
	return delays.Search(ctx, env, id, s, names)
}

var delays = oracle.Delays{Name: "sql-timing", Interpreter: "database",
	Value: func(env check.Env, claim check.Claim, seconds string) (string, bool) {
		p, known := check.Find(sleepPayloads, func(p sleepPayload) bool { return p.Name == claim.Technique })
		return claim.Value() + strings.NewReplacer("SECONDS", seconds, "WORD", env.Marker).Replace(p.Suffix), known
	}}
