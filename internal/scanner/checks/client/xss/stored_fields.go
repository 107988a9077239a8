package xss

import (
	"context"
	"slices"

	"assay/internal/scanner/check"
	"assay/internal/scanner/endpoint"
)

// storedField is a text field of a form, with the word that was stored through it.
type storedField struct {
	input endpoint.Input
	// value holds marker.
	marker, value string
	// tried are the techniques that were stored through it. shown is set once a page showed its word, and done once one ran.
	tried       []string
	shown, done bool
}

// withValues gives a probe that has each field's value.
func withValues(form endpoint.Template, fields []*storedField) endpoint.Request {
	original := form.Request()
	for _, field := range fields {
		form = form.Set(field.input, field.value)
	}
	request := form.Request()
	request.Probe, request.Original = true, &original
	return request
}

// probeShown stores probes through the fields whose words the claim's page shows, until it serves them as code.
func probeShown(ctx context.Context, env check.Env, claim check.Claim, fields []*storedField, page string) ([]check.Candidate, error) {
	var found []check.Candidate
	for round := range maxStoredProbes {
		var probes []*storedField
		for _, field := range fields {
			names := techniquesFor(page, field.marker)
			if field.done || round >= len(names) || slices.Contains(field.tried, names[round]) {
				continue
			}
			field.tried = append(field.tried, names[round])
			pattern, _ := patternOf(names[round])
			marker := env.FreshMarker()
			probes = append(probes,
				&storedField{input: field.input, marker: marker, value: storable(env, pattern, marker), tried: names[round : round+1]})
		}
		// A field that must hold an address could have the others rejected with it, so it goes alone.
		free := slices.DeleteFunc(slices.Clone(probes), func(p *storedField) bool { return claim.Template.Value(p.input) != env.Marker })
		groups := [][]*storedField{free}
		for _, probe := range probes {
			if round == 0 && !slices.Contains(free, probe) {
				groups = append(groups, []*storedField{probe})
			}
		}
		for _, group := range groups {
			running, err := storeTogether(ctx, env, claim, group)
			for _, probe := range running {
				claim.Input, claim.Technique = probe.input, probe.tried[0]
				found = append(found, check.NewCandidate(storedID, storedKind, claim))
				fields[slices.IndexFunc(fields, func(f *storedField) bool { return f.input == probe.input })].done = true
			}
			if err != nil {
				return found, err
			}
		}
	}
	return found, nil
}

// storeTogether sends the probes in one request, and gives those that the claim's page then serves as code.
// If that is rejected, as it is when one field allows no such length, each is sent alone.
func storeTogether(ctx context.Context, env check.Env, claim check.Claim, probes []*storedField) ([]*storedField, error) {
	if len(probes) == 0 {
		return nil, nil
	}
	sent, err := env.Send(ctx, withValues(claim.Template, probes))
	if err != nil {
		return nil, err
	}
	if sent.Reply.Status != claim.Baseline.Status && len(probes) > 1 {
		var running []*storedField
		// The last field is mostly the longest.
		for _, probe := range slices.Backward(probes) {
			more, err := storeTogether(ctx, env, claim, []*storedField{probe})
			if running = append(running, more...); err != nil {
				return running, err
			}
		}
		return running, nil
	}
	read, err := env.SendProbe(ctx, claim.Related[0])
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(slices.Clone(probes), func(p *storedField) bool { return runsIn(read.Reply, p.marker) == "" }), nil
}
