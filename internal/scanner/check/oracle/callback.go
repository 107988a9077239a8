package oracle

import (
	"context"
	"slices"
	"strings"
	"time"

	"assay/internal/scanner/check"
	"assay/internal/scanner/endpoint"
)

// NoCallback is the error of a proof that needs one.
const NoCallback check.Skipped = "The proof needs an address of this service that the target can reach. Set --callback-url, and test again."

// A fetch may follow the reply. A search waits briefly for it, since most never come, and a replay longer.
var (
	searchPauses = []time.Duration{100 * time.Millisecond, 400 * time.Millisecond}
	replayPauses = []time.Duration{100 * time.Millisecond, 400 * time.Millisecond, 500 * time.Millisecond}
)

// Callbacks is the proof that a probe makes the server fetch a one-time address of this service.
type Callbacks struct {
	// Name is that of its kind, and Detail says what the probe and the control do.
	Name, Detail string
	// Payloads fetch ADDRESS, or SCHEMELESS for it without its scheme, which is SCHEME in capitals.
	// Their Control has it where nothing would, unless every address that is seen gets fetched.
	Payloads Payloads
	// Request makes the request of a filled pattern, or gives false if the claim has no place for it. Nil sets the claim's input.
	Request func(env check.Env, claim check.Claim, text string, isControl bool) (endpoint.Request, bool)
	// Suspects is set when a fetch is worth a lead although the control's address was fetched too.
	Suspects bool
}

// Kind gives the kind of proof.
func (c Callbacks) Kind() check.Kind {
	return check.Kind{Name: c.Name, Version: 1, Costly: true, Try: c.try}
}

// Search sends the payloads that the screening calls for. It sends none in a scan that has no callback address.
func (c Callbacks) Search(ctx context.Context, env check.Env, checkID string, s *check.Screening,
	signs ...Sign) ([]check.Candidate, error) {
	if env.Callback == nil {
		return nil, nil
	}
	names, leftOut := c.Payloads.For(env, s, signs...)
	found, err := c.SearchWith(ctx, env, checkID, s.Claim, names...)
	if len(found) > 0 {
		return found, nil
	}
	return nil, check.Gravest(err, leftOut)
}

// SearchWith sends each of the techniques, and then waits for all their addresses at once.
func (c Callbacks) SearchWith(ctx context.Context, env check.Env, checkID string, claim check.Claim,
	techniques ...string) ([]check.Candidate, error) {
	addresses := make([]string, len(techniques))
	for i, technique := range techniques {
		var err error
		claim.Technique = technique
		if _, addresses[i], err = c.offer(ctx, env, claim, false); err != nil {
			return nil, err
		}
	}
	called, err := firstCalled(ctx, env, searchPauses, addresses...)
	if called < 0 {
		return nil, err
	}
	return check.FirstShown(ctx, env, checkID, c.Kind(), claim, techniques[called:called+1])
}

func (c Callbacks) try(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
	fetches := func(isControl bool, pauses []time.Duration) (check.Exchange, bool, error) {
		exchange, address, err := c.offer(ctx, env, claim, isControl)
		if err != nil {
			return exchange, false, err
		}
		called, err := firstCalled(ctx, env, pauses, address)
		return exchange, called >= 0, err
	}
	probe, fetched, err := fetches(false, replayPauses)
	if err != nil || !fetched {
		return check.Attempt{Probe: probe}, err
	}
	control, fetched, err := fetches(true, replayPauses)
	if err != nil || fetched {
		return check.Attempt{Probe: probe, Suspect: c.Suspects,
			Doubt: "The address was fetched, but so was the control's, perhaps by a monitor."}, err
	}
	return check.Attempt{
		Shown: true, Probe: probe, Control: &control, Detail: c.Detail, Evidence: "This service's one-time address was requested.",
		CurlLimit: "the evidence is a request that the server makes: put an address that you watch in place of the one-time address",
	}, nil
}

func (c Callbacks) offer(ctx context.Context, env check.Env, claim check.Claim,
	isControl bool) (_ check.Exchange, address string, _ error) {
	p, known := c.Payloads.Find(claim.Technique)
	switch {
	case !known:
		return check.Exchange{}, "", claim.UnknownTechnique()
	case env.Callback == nil:
		return check.Exchange{}, "", NoCallback
	case isControl:
		p.Pattern = p.Control
	}
	address, err := env.Callback.Issue(ctx)
	if err != nil {
		return check.Exchange{}, "", err
	}
	env.User.Gate.Redactor().Spare(address)
	scheme, schemeless, _ := strings.Cut(address, "://")
	spellings := strings.NewReplacer("ADDRESS", address, "SCHEMELESS", schemeless, "SCHEME", strings.ToUpper(scheme))
	text := Fill(spellings.Replace(p.Pattern), env, claim)
	request, fits := claim.Probe(text), true
	if c.Request != nil {
		request, fits = c.Request(env, claim, text, isControl)
	}
	if !fits {
		return check.Exchange{}, "", claim.UnknownTechnique()
	}
	exchange, err := env.Send(ctx, request)
	return exchange, address, err
}

// firstCalled gives the index of an address that has been requested, or -1. It looks at once, and again after each of the pauses.
func firstCalled(ctx context.Context, env check.Env, pauses []time.Duration, addresses ...string) (int, error) {
	for len(addresses) > 0 {
		var failure error
		called := slices.IndexFunc(addresses, func(address string) (called bool) {
			if failure == nil {
				called, failure = env.Callback.Called(ctx, address)
			}
			return called && failure == nil
		})
		if called >= 0 || failure != nil || len(pauses) == 0 {
			return called, failure
		}
		select {
		case <-time.After(pauses[0]):
			pauses = pauses[1:]
		case <-ctx.Done():
			return -1, context.Cause(ctx)
		}
	}
	return -1, nil
}
