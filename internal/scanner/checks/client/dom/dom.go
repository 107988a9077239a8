// Package dom finds flaws in what a page's own scripts do with their input. The
// browser traces markers from sources to sinks, and only a source that reaches
// one gets probes, which call a function named by a marker and do nothing else.
package dom

import (
	"cmp"
	"context"
	"embed"
	"regexp"
	"slices"

	"assay/internal/scanner/browser"
	"assay/internal/scanner/check"
	"assay/internal/scanner/lexicon"
)

//go:embed advice
var advice embed.FS

const (
	xssID      = "dom-xss"
	messageID  = "post-message"
	redirectID = "script-redirect"
)

// XSS finds sources that a page's scripts run as code. Its traces also give the candidates of Redirect.
func XSS() check.Check { return onPages(xssID, "dom_xss", searchSources) }

// Messages finds listeners that run another site's message as code.
func Messages() check.Check { return onPages(messageID, "post_message", searchMessages) }

// Redirect finds scripts that leave for whichever site the address names.
func Redirect() check.Check { return onPages(redirectID, "client_side_redirect", searchDestinations) }

func onPages(id, class string, search func(context.Context, visit) ([]check.Candidate, error)) check.Check {
	return check.Check{
		ID: id, Class: class, Advice: advice, Needs: check.Needs{Browser: true}, AnyRequest: true, Kinds: []check.Kind{kindOf(id)},
		Parts: pages,
		Part: func(ctx context.Context, env check.Env, address string) ([]check.Candidate, error) {
			if address == furtherPages {
				return nil, check.Skipped("The site has more kinds of page with scripts than the mode traces. Use a deeper mode, or scan it in parts.")
			}
			return search(ctx, visitOf(env, address))
		},
	}
}

func kindOf(id string) check.Kind {
	return check.Kind{Name: id, Version: 1, Costly: true,
		Try: func(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
			return try(ctx, env, id, claim)
		}}
}

func searchSources(ctx context.Context, v visit) ([]check.Candidate, error) {
	page, err := v.env.SendProbe(ctx, v.template)
	if err != nil {
		return nil, err
	}
	first := v.firstLoads(page.Reply.Text())
	taints, reads, err := v.trace(ctx, first)
	if err != nil {
		return nil, err
	}
	more, _, failure := v.trace(ctx, v.furtherLoads(reads))
	taints = append(taints, more...)
	// A script that reads the whole address gets each parameter too, so named sources speak first.
	slices.SortStableFunc(taints, func(a, b taint) int { return cmp.Compare(a.source.breadth(), b.source.breadth()) })

	var found []check.Candidate
	reported := map[string]bool{}
	for _, l := range taints {
		sink := l.flows[0].Name + l.flows[0].Script
		if reported[sink] && l.source.breadth() > 0 {
			continue
		}
		for _, id := range []string{xssID, redirectID} {
			t, shown, err := v.firstShown(ctx, id, l.source, l.techniques(id))
			if err != nil {
				return found, err
			}
			if shown && (t.Name != encoded || !reported[sink]) {
				found = append(found, v.candidate(id, page, l.source, t))
				reported[sink] = reported[sink] || l.source.inLink()
				break
			}
		}
	}
	return found, failure
}

var mentionsMessages = regexp.MustCompile("onmessage|[\"'`]message[\"'`]")

func searchMessages(ctx context.Context, v visit) ([]check.Candidate, error) {
	if v.route != "" {
		return nil, nil
	}
	page, err := v.env.SendProbe(ctx, v.template)
	if err != nil || (!v.listens() && !mentionsMessages.Match(page.Reply.Body)) {
		return nil, err
	}
	from := source{kind: message}
	taints, _, err := v.trace(ctx, [][]source{{from}})
	if len(taints) == 0 {
		return nil, err
	}
	t, shown, err := v.firstShown(ctx, messageID, from, taints[0].techniques(messageID))
	if !shown {
		return nil, err
	}
	return []check.Candidate{v.candidate(messageID, page, from, t)}, nil
}

var destinationName = lexicon.MustPattern("checks", "script_redirect_parameter")

// searchDestinations tries parameters that are named like one. A script that
// wants a whole address ignores the plain word that a trace gives it.
func searchDestinations(ctx context.Context, v visit) ([]check.Candidate, error) {
	var found []check.Candidate
	for _, name := range slices.Concat(v.parameters(), v.reads) {
		if v.route != "" || !destinationName.MatchString(name) {
			continue
		}
		from := source{query, name}
		t, shown, err := v.firstShown(ctx, redirectID, from, named("absolute", "host"))
		if err != nil {
			return found, err
		}
		if shown {
			page, err := v.env.SendProbe(ctx, v.template)
			if err != nil {
				return found, err
			}
			found = append(found, v.candidate(redirectID, page, from, t))
		}
	}
	return found, nil
}

// taint is a source whose marker reached sinks.
type taint struct {
	source source
	flows  []browser.Flow
}

// trace does one load for each group of sources.
func (v visit) trace(ctx context.Context, loads [][]source) (taints []taint, reads []browser.Read, _ error) {
	probes := make([]browser.Probe, len(loads))
	for i, sources := range loads {
		probes[i] = browser.Probe{URL: v.address()}
		for _, s := range sources {
			marker := v.env.FreshMarker()
			probes[i].Markers = append(probes[i].Markers, marker)
			s.inject(&probes[i], marker+canary)
		}
	}
	traces, err := v.run(ctx, probes)
	for i, trace := range traces {
		reads = append(reads, trace.Reads...)
		for j, s := range loads[i] {
			if flows := flowsOf(trace, probes[i].Markers[j]); len(flows) > 0 {
				taints = append(taints, taint{s, flows})
			}
		}
	}
	if err == nil && len(traces) > 0 && len(taints) == 0 && !slices.ContainsFunc(traces, func(t browser.Trace) bool { return t.Loaded }) {
		err = check.Skipped("The browser could not load a page with markers in its sources. Check that the site's pages open in Chromium.")
	}
	return taints, reads, err
}

func flowsOf(trace browser.Trace, marker string) []browser.Flow {
	return slices.DeleteFunc(slices.Clone(trace.Flows), func(f browser.Flow) bool { return f.Marker != marker })
}
