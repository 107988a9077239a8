// Package verboseerror finds stack traces and debug pages.
package verboseerror

import (
	"context"
	"embed"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"assay/internal/scanner/check"
	"assay/internal/scanner/check/oracle"
	"assay/internal/scanner/endpoint"
)

//go:embed traces.yaml
var traceFile []byte

//go:embed advice
var advice embed.FS

const id = "verbose-error"

// The requests that may fail. A technique is one of them, and for the last two
// an input's location and name, since each page of the finding has its own.
const (
	baseline = "ordinary"
	marked   = "marked"
	quoted   = "quoted"
)

// Check finds stack traces and debug pages in replies that the scan has anyway.
func Check() check.Check {
	return check.Check{
		ID: id, Class: "verbose_errors", Advice: advice, SiteWide: true, Input: check.ReadsReplies(readScreening),
		Endpoint: readVisit, Kinds: []check.Kind{kind()},
	}
}

func kind() check.Kind { return check.Kind{Name: id, Version: 1, Try: try} }

var traces = check.MustDecode[[]struct {
	What, Clue string
	Pattern    *regexp.Regexp
}](traceFile)

func traceIn(reply *endpoint.Response) string {
	text := reply.Text()
	for _, t := range traces {
		if strings.Contains(text, t.Clue) && t.Pattern.MatchString(text) {
			return t.What
		}
	}
	return ""
}

// readVisit asks for an error's status, since a working page may be about stack traces.
func readVisit(_ context.Context, _ check.Env, visit *check.Visit) ([]check.Candidate, error) {
	if visit.Reply.Status < http.StatusBadRequest || visit.Claim.Template.SignIn || traceIn(visit.Reply) == "" {
		return nil, nil
	}
	claim := visit.Claim
	claim.Technique = baseline
	return []check.Candidate{check.NewSiteWide(id, kind(), claim)}, nil
}

func readScreening(_ context.Context, _ check.Env, s *check.Screening) ([]check.Candidate, error) {
	claim, in := s.Claim, s.Claim.Input
	switch {
	case traceIn(s.Marked) != "":
		claim.Technique = marked
	case traceIn(s.Quoted) != "":
		claim.Technique = quoted
	}
	switch {
	case claim.Technique == "":
		return nil, nil
	case claim.Template.SignIn:
		return nil, oracle.OnLogin
	case traceIn(s.Baseline) == "":
	case s.Baseline.Status >= http.StatusBadRequest:
		// readVisit reports that.
		return nil, nil
	default:
		return nil, check.Skipped("The working page shows a stack trace too, which may be its content. Look at it by hand.")
	}
	claim.Technique += " " + string(in.In) + " " + in.Name
	claim.Input, claim.Effect = endpoint.Input{}, check.Effect{}
	return []check.Candidate{check.NewSiteWide(id, kind(), claim)}, nil
}

var plainErrors = []int{http.StatusBadRequest, http.StatusNotFound, http.StatusUnprocessableEntity, http.StatusInternalServerError}

// try keeps nothing of the reply, since a debug page may show settings.
func try(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
	how, input, _ := strings.Cut(claim.Technique, " ")
	location, name, _ := strings.Cut(input, " ")
	in := endpoint.Input{In: endpoint.Location(location), Name: name}
	value, cause := env.FreshMarker(), "A made-up word in "+name
	switch how {
	case baseline:
		cause = "The ordinary request"
	case quoted:
		value, cause = claim.Template.Value(in)+check.Quotes+value, "A stray quote in "+name
	case marked:
	default:
		return check.Attempt{}, claim.UnknownTechnique()
	}
	probe, err := env.Send(ctx, claim.Template.With(in, value))
	if err != nil {
		return check.Attempt{}, err
	}
	what := traceIn(probe.Reply)
	if what == "" {
		// A plain error is this flaw's fix, so the baseline request is left to show that the page still works.
		if slices.Contains(plainErrors, probe.Reply.Status) {
			probe, err = env.Send(ctx, claim.Probe(""))
		}
		return check.Attempt{Probe: probe}, err
	}
	return check.Attempt{Shown: true, Probe: probe, Evidence: "The reply holds " + what + ".",
		Detail: cause + " is answered with " + what + "."}, nil
}
