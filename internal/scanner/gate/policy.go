package gate

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/scope"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/endpoint/pathshape"
)

// policy decides from a request's Judgement whether it is sent.
type policy struct {
	writes spec.Writes
	// allowed are the routes for which writes is all.
	allowed []scope.Route
	// heldBack is set when an exclusion was not understood, so that any write
	// might touch what the user meant to protect.
	heldBack bool
	dryRun   bool
}

func newPolicy(cfg spec.Scan, heldBack bool) (policy, error) {
	p := policy{writes: cfg.Writes, heldBack: heldBack, dryRun: cfg.DryRun}
	for _, text := range cfg.AllowWrites {
		route, err := scope.ParseRoute(text)
		if err != nil {
			return p, fmt.Errorf("allow_writes: %q: %w", text, err)
		}
		p.allowed = append(p.allowed, route)
	}
	return p, nil
}

// lifts reports whether a request may have any effect.
func (p policy) lifts(method string, u *url.URL) bool {
	return p.writes == spec.WritesAll || slices.ContainsFunc(p.allowed, func(route scope.Route) bool { return route.Matches(method, u) })
}

// hold gives nil for a request that may be sent. asAdministrator is set for a user whose everyday forms act on everyone's data.
func (p policy) hold(j Judgement, lifted, asAdministrator bool) *RefusedError {
	held := func(reason string) *RefusedError {
		return &RefusedError{Rule: RuleWrites, Reason: reason, Unproven: j.Unproven, liftable: !lifted}
	}
	switch {
	case j.EndsSession:
		return &RefusedError{Rule: RuleWrites, Reason: "it looks like logging out, which would end the scan's session"}
	case j.Effect == outcome.Read:
		return nil
	case p.heldBack:
		return &RefusedError{Rule: RuleWrites, Reason: "writes are held back, because an exclusion in the instructions was not understood"}
	case lifted:
	case j.Effect == outcome.Change:
		return held(j.Evidence)
	case p.writes != spec.WritesCareful:
		return held(j.Evidence + ", and writes is none")
	case asAdministrator && j.Effect == outcome.Create:
		return held("it would add something with more than an ordinary user's rights")
	}
	if p.dryRun {
		return &RefusedError{Rule: RuleWrites, Reason: "a dry run only reads, though a scan would send it", wouldSend: j.Effect}
	}
	return nil
}

// allowWriteFor gives the narrowest entry of allow_writes that lifts a request's route.
func (g *Gate) allowWriteFor(method string, u *url.URL) string {
	// A pattern reads these signs as its own, and decodes before it compares.
	pattern := strings.NewReplacer("*", "%2A", "|", "%7C", "^", "%5E", "$", "%24", "/:", "/%3A").Replace(pathshape.Of(u.RawPath))
	if origin := scope.Origin(u); origin != scope.Origin(g.start) {
		pattern = origin + pattern
	}
	var selecting, warning []string
	for pair := range strings.SplitSeq(u.RawQuery, "&") {
		var r parsedRequest
		switch r.addPairs(pair); {
		case strings.ContainsAny(pair, "*|^$"):
		case len(r.actions)+len(r.pages) > 0:
			selecting = append(selecting, pair)
		case r.hasField(named(harms...)):
			name, _, _ := strings.Cut(pair, "=")
			warning = append(warning, name)
		}
	}
	selecting = append(selecting, warning...)
	if len(selecting) > 0 {
		pattern += "?" + strings.Join(selecting, "&")
	}
	return method + " " + g.redactor.Name(pattern)
}
