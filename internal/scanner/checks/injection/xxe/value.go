package xxe

import (
	"context"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check"
	"assay/internal/scanner/check/oracle"
)

const valueID = "xxe-in-value"

// InValue finds inputs that hold no XML, and are read as a document or become part of one.
func InValue() check.Check {
	return check.Check{ID: valueID, Class: "xxe", Advice: advice, Input: check.ReadsReplies(searchValue),
		YieldsTo: []string{oracle.Shell}, Kinds: []check.Kind{valueOpens.Kind(), valueFetches.Kind()}}
}

var (
	valueOpens   = oracle.Conditions{Name: "xxe-value-open", Language: "XML", Payloads: payloads.Conditions}
	valueFetches = oracle.Callbacks{
		Name: "xxe-value-fetch", Payloads: payloads.Callbacks,
		Detail: "The probe is XML that loads a one-time address of this service, which was then requested. " +
			"The control has such an address where no parser loads it, and it was not.",
	}
)

func searchValue(ctx context.Context, env check.Env, s *check.Screening) ([]check.Candidate, error) {
	switch err := oracle.Obstacle(s); {
	case err != nil || s.Covered:
		return nil, err
	case env.Mode == spec.Quick && oracle.SeemsUnread(s, env.Mode), holdsXML(s.Claim.Template, s.Claim.Input):
		return nil, nil
	case env.Mode == spec.Quick:
		return nil, oracle.InQuick
	}
	value := oracle.Fill(payloads.Telltale, env, s.Claim)
	probe, err := env.Send(ctx, s.Claim.Probe(value))
	if err != nil {
		return nil, err
	}
	if s.FindsNothing(probe.Reply, value) || s.IsValidated(probe.Reply, value) {
		return valueFetches.Search(ctx, env, valueID, s)
	}
	// It has now shown that it is read, and the reply to a made-up word says nothing of a document's.
	read := &check.Screening{Claim: s.Claim, Baseline: s.Baseline, Noise: s.Noise, QuoteMatters: true}
	return check.FirstProved(ctx,
		func() ([]check.Candidate, error) { return valueOpens.Search(ctx, env, valueID, read) },
		func() ([]check.Candidate, error) { return valueFetches.Search(ctx, env, valueID, read, oracle.Hinted) })
}
