package dom

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"assay/internal/scanner/browser"
	"assay/internal/scanner/check"
)

// observation is what one probe showed.
type observation struct {
	technique check.Payload
	probe     browser.Probe
	flow      browser.Flow
	// worked is set when the marker's function ran, or the page left for its host.
	worked bool
	// blockedBy says why a flow into a dangerous sink did not run.
	blockedBy string
}

func (s observation) shown() bool { return s.worked || s.blockedBy != "" }

func (v visit) probe(from source, t check.Payload) browser.Probe {
	marker := v.env.FreshMarker()
	p := browser.Probe{URL: v.address(), Markers: []string{marker}}
	from.inject(&p, fill(t, marker))
	return p
}

// firstShown gives the first technique that works, or else the first that is
// only hindered. The best has a job to itself, since it usually is enough.
func (v visit) firstShown(ctx context.Context, id string, from source, list []check.Payload) (check.Payload, bool, error) {
	var blocked observation
	for _, batch := range [][]check.Payload{list[:min(len(list), 1)], list[min(len(list), 1):]} {
		seen, _, err := v.attempt(ctx, id, from, batch)
		for _, s := range seen {
			if s.worked {
				return s.technique, true, nil
			}
			if !blocked.shown() {
				blocked = s
			}
		}
		if err != nil {
			return check.Payload{}, false, err
		}
	}
	return blocked.technique, blocked.shown(), nil
}

func (v visit) attempt(ctx context.Context, id string, from source, list []check.Payload) (seen []observation, loaded bool, _ error) {
	probes := make([]browser.Probe, len(list))
	for i, t := range list {
		probes[i] = v.probe(from, t)
	}
	traces, err := v.run(ctx, probes)
	for i, trace := range traces {
		seen, loaded = append(seen, judge(id, list[i], probes[i], trace)), loaded || trace.Loaded
	}
	return seen, loaded, err
}

func judge(id string, t check.Payload, probe browser.Probe, trace browser.Trace) observation {
	marker := probe.Markers[0]
	s, flows := observation{technique: t, probe: probe}, flowsOf(trace, marker)
	if id != redirectID && slices.Contains(trace.Ran, marker) {
		s.worked = true
		if len(flows) > 0 {
			s.flow = flows[0]
		}
		return s
	}
	escaped := slices.Contains(trace.Filtered, marker) ||
		slices.ContainsFunc(flows, func(f browser.Flow) bool { return strings.Contains(f.After, "%3C&amp;") })
	for _, s.flow = range flows {
		f := s.flow
		offSite := check.LeadsTo(probe.URL, f.Before+marker+f.After, marker)
		isCall := f.Sink == browser.Handler && f.Before == "" && f.After == "(1)" ||
			f.Sink == browser.Link && strings.HasPrefix(f.Before, "javascript:((")
		switch {
		case id == redirectID:
			s.worked = f.Sink == browser.Departure && offSite
		case offSite && (f.Sink == browser.ScriptAddress || f.Sink == browser.Embedded):
			s.blockedBy = "The value chose the host, but Chromium ran nothing from it."
		case isCall && trace.Blocked:
			s.blockedBy = "It arrived as code, which the page's Content Security Policy stopped."
		case t.Name == encoded && isDefused(f) && !escaped:
			s.blockedBy = "The page escapes nothing; only Chromium's own encoding of addresses kept it from running."
		}
		if s.shown() {
			break
		}
	}
	return s
}

func try(ctx context.Context, env check.Env, id string, claim check.Claim) (check.Attempt, error) {
	from, known := sourceOf(claim.Input)
	recorded := named(claim.Technique)
	if !known || len(recorded) == 0 {
		return check.Attempt{}, claim.UnknownTechnique()
	}
	if env.Browser == nil {
		return check.Attempt{}, check.Skipped("This proof needs a browser. Install Chromium and test again.")
	}
	v := visit{env: env, template: claim.Template, route: claim.Details[routeDetail]}
	page, err := v.env.SendProbe(ctx, v.template)
	if err != nil {
		return check.Attempt{}, err
	}
	seen, loaded, err := v.tryAgain(ctx, id, from, recorded[0])
	switch {
	case errors.Is(err, browser.ErrCutShort) || err == nil && !loaded:
		return check.Attempt{Probe: page, Doubt: "The browser could not load the page with the probe."}, nil
	case err != nil || !seen[0].shown() || seen[1].worked:
		return check.Attempt{Probe: page}, err
	}
	return describe(id, page, from, seen[0], seen[1]), nil
}

// tryAgain gives the observations of a probe and of a plain word. If the recorded
// technique has stopped working, it looks for another.
func (v visit) tryAgain(ctx context.Context, id string, from source, t check.Payload) ([]observation, bool, error) {
	plain := check.Payload{Pattern: "NAME"}
	seen, loaded, err := v.attempt(ctx, id, from, []check.Payload{t, plain})
	if err != nil || seen[0].shown() {
		return seen, loaded, err
	}
	taints, _, err := v.trace(ctx, [][]source{{from}})
	if len(taints) == 0 {
		return seen, loaded, err
	}
	other, shown, err := v.firstShown(ctx, id, from, taints[0].techniques(id))
	if !shown {
		return seen, loaded, err
	}
	return v.attempt(ctx, id, from, []check.Payload{other, plain})
}

func describe(id string, page check.Exchange, from source, s, control observation) check.Attempt {
	attempt := check.Attempt{Shown: true, Probe: page, Evidence: s.flow.Before + s.flow.Marker + s.flow.After}
	attempt.Probe.Request.URL, attempt.CurlLimit = s.probe.URL, "the flaw is in the page's scripts, which only a browser runs"
	value := fill(s.technique, s.probe.Markers[0])
	attempt.Evidence = cmp.Or(attempt.Evidence, value)
	attempt.Detail = fmt.Sprintf("In Chromium, the value %s reached %s", value, cmp.Or(s.flow.Name, "the page"))
	if s.flow.Script != "" {
		attempt.Detail += ", from the script at " + s.flow.Script
	}
	switch {
	case !s.worked:
		attempt.Variant, attempt.Detail = "hindered", attempt.Detail+". "+s.blockedBy
		return attempt
	case id == redirectID:
		attempt.Detail += ". The page left for that host, and did not for a plain word."
	default:
		attempt.Detail += ". Its function ran, and did not for a plain word."
	}
	if slices.Contains([]sourceKind{cookie, local, perTab, typed}, from.kind) && id == xssID {
		attempt.Variant = "indirect"
	}
	page.Request.URL = control.probe.URL
	attempt.Control = &page
	return attempt
}
