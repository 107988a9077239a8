package dom

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/browser"
	"assay/internal/scanner/check"
	"assay/internal/scanner/crawl"
	"assay/internal/scanner/endpoint"
)

const (
	timePerLoad = 20 * time.Second
	routeDetail = "route"
	// furtherPages is the part that stands for those beyond the mode's limit.
	furtherPages = "further pages"
)

// pages lists the addresses to trace, and then the screens that scripts build.
func pages(env check.Env) []string {
	limits := crawl.LimitsFor(env.Mode)
	sample := crawl.SamplePages(env.Surface.Routes, limits)
	kept := check.Distinct(slices.Concat(sample.Opened, env.Surface.Notes.ClientRoutes))
	if most := 2 * limits.Browsed; len(sample.Unlike) > 0 || len(kept) > most {
		return append(kept[:min(len(kept), most)], furtherPages)
	}
	return kept
}

// visit is a page, or one route in its fragment.
type visit struct {
	env      check.Env
	template endpoint.Template
	route    string
	// reads are the parameters that the crawl saw its scripts read.
	reads []string
	shell bool
}

func visitOf(env check.Env, address string) visit {
	page, route, _ := strings.Cut(address, "#")
	v := visit{env: env, template: check.Page(page), route: route}
	for _, known := range env.Surface.Routes {
		if known.URL == page && known.Method == http.MethodGet {
			v.template.Route, v.reads, v.shell = known.Route, known.Reads, known.Shell
		}
	}
	return v
}

func (v visit) address() string { return strings.TrimSuffix(v.template.URL+"#"+v.route, "#") }

func (v visit) parameters() []string {
	var names []string
	for _, in := range v.template.Parameters() {
		names = append(names, in.Name)
	}
	return names
}

// listens reports whether the crawl's browser met a listener for messages on the page.
func (v visit) listens() bool {
	return slices.ContainsFunc(v.env.Surface.Notes.Listeners, func(l crawl.Listener) bool {
		page, _, _ := strings.Cut(l.Page, "#")
		return check.Page(page).Path() == v.template.Path()
	})
}

// limit is how many sources of one kind a page gets a load for.
func (v visit) limit() int {
	if v.env.Mode == spec.Deep {
		return 20
	}
	return 6
}

// run gives the traces of as many probes as were done.
func (v visit) run(ctx context.Context, probes []browser.Probe) ([]browser.Trace, error) {
	if len(probes) == 0 {
		return nil, nil
	}
	job := browser.Job{Marker: v.env.Marker, Timeout: min(time.Duration(len(probes)+1)*timePerLoad, 90*time.Second)}
	for i := range probes {
		job.Actions = append(job.Actions, browser.Action{Probe: &probes[i]})
	}
	result, err := v.env.Browse(ctx, job)
	if err == nil && len(result.Traces) < len(probes) {
		err = fmt.Errorf("%w: %s", browser.ErrCutShort, result.Failure)
	}
	return result.Traces[:min(len(result.Traces), len(probes))], err
}

func (v visit) candidate(id string, page check.Exchange, from source, t check.Payload) check.Candidate {
	claim := check.Claim{
		Template: v.template, Input: from.input(v.route), Technique: t.Name, Marker: v.env.Marker,
		Baseline: check.BehaviourOf(page.Reply), Digest: check.DigestOf(page.Reply, v.template.URL, "").Sample(),
	}
	if v.route != "" {
		claim.Details = map[string]string{routeDetail: v.route}
	}
	return check.NewCandidate(id, kindOf(id), claim)
}
