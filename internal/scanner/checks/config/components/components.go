// Package components finds front-end libraries whose versions have published flaws.
// A server's banner is never judged, since distributions mend a version without renaming it.
package components

import (
	"context"
	"embed"
	"net/http"
	"slices"

	"assay/internal/scanner/check"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/page/component"
)

//go:embed advice
var advice embed.FS

const (
	id = "vulnerable-component"
	// named is the kind of input that names a finding's component.
	named endpoint.Location = "component"
	// The techniques say which table lists the flaws.
	builtIn, supplied = "built-in", "supplied"
	// scriptDetail is the address at which the component was, without its query.
	scriptDetail = "script"
	// Scripts are looked for on maxPages unlike pages.
	maxPages = 12
)

// Check gives one finding for each component, whatever its version and however many pages load it.
func Check() check.Check {
	return check.Check{
		ID: id, Class: "vulnerable_components", Advice: advice, SiteWide: true, Names: named, Site: search, Kinds: []check.Kind{kind},
	}
}

var kind = check.Kind{Name: id, Version: 1, Try: try}

func search(ctx context.Context, env check.Env, address string) (found []check.Candidate, failure error) {
	r, hasPage := newReader(env), false
	for _, address := range env.Layouts(address, maxPages) {
		page, err := r.page(ctx, address)
		if check.IsFatal(ctx, err) {
			return found, err
		} else if failure = check.Gravest(failure, err); err != nil || !isPage(page.Reply) {
			continue
		}
		hasPage = true
		uses, err := r.usesOn(ctx, page, nil)
		for _, u := range uses {
			if len(u.flaws) > 0 {
				found = append(found, check.NewSiteWide(id, kind, claimOf(env, page, u)))
			}
		}
		if failure = check.Gravest(failure, err); check.IsFatal(ctx, err) {
			return found, err
		}
	}
	if !hasPage && failure == nil {
		return nil, check.Skipped("No HTML page was found. If the application has pages, start the scan at one.")
	}
	return found, failure
}

func isPage(reply *endpoint.Response) bool {
	return reply != nil && reply.Status == http.StatusOK && reply.IsHTML()
}

func claimOf(env check.Env, page check.Exchange, u use) check.Claim {
	claim := check.Claim{
		Template: check.Page(page.Request.URL), Input: endpoint.Input{In: named, Name: u.Name}, Technique: builtIn, Marker: env.Marker,
		Baseline: check.BehaviourOf(page.Reply), Digest: check.DigestOf(page.Reply, page.Request.URL, "").Sample(),
		Details: map[string]string{scriptDetail: withoutQuery(u.address)},
	}
	if u.needsSupplied {
		claim.Technique = supplied
	}
	return claim
}

func withoutQuery(address string) string {
	script := check.Page(address)
	return script.Origin() + script.Path()
}

func try(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
	if claim.Technique != builtIn && claim.Technique != supplied || claim.Input.In != named {
		return check.Attempt{}, claim.UnknownTechnique()
	}
	page, err := env.SendProbe(ctx, claim.Template)
	if err != nil || !isPage(page.Reply) {
		return check.Attempt{Probe: page}, err
	}
	r, name := newReader(env), claim.Input.Name
	r.first = claim.Details[scriptDetail]
	isFlawed := func(u use) bool { return u.Name == name && len(u.flaws) > 0 }
	uses, err := r.usesOn(ctx, page, isFlawed)
	if u, found := check.Find(uses, isFlawed); found {
		return shown(page, u), nil
	}
	attempt := check.Attempt{Probe: page}
	own, _ := component.BuiltIn()
	switch {
	case err != nil:
		return attempt, err
	case !env.Components.Knows(name) && (claim.Technique == supplied || !own.Knows(name)):
		return attempt, check.Skipped("The flaws were listed in a RetireJS file, and none in use now has this component. Supply it again.")
	case r.loadsFirst && !slices.ContainsFunc(uses, func(u use) bool { return u.Name == name }):
		attempt.Doubt = "The page still loads the same script, which could not be read or no longer says its version."
	}
	return attempt, nil
}
