package authorization

import (
	"context"
	"net/url"
	"slices"
	"strings"

	"assay/internal/scanner/check"
	"assay/internal/scanner/crawl"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/lexicon"
)

var screenParameter = lexicon.MustPattern("checks", "screen_parameter")

// sharedScript is what users other than administrators were led to of one script.
type sharedScript struct {
	// addresses are those that they were not refused.
	addresses []string
	values    url.Values
}

func sharedScriptOf(env check.Env, route crawl.Route) sharedScript {
	shared, script := sharedScript{values: url.Values{}}, route.Script()
	for i, all := range env.Surface.Seen {
		if other := env.Surface.Routes[i]; other.Route != route.Route || other.Script() != script {
			continue
		}
		for _, seen := range all {
			address, err := url.Parse(seen.URL)
			if err != nil || isAdministrator(env, seen.User) {
				continue
			}
			for name, values := range address.Query() {
				shared.values[name] = append(shared.values[name], values...)
			}
			if !seen.Denied && !slices.Contains(shared.addresses, seen.URL) {
				shared.addresses = append(shared.addresses, seen.URL)
			}
		}
	}
	return shared
}

// novelty is what a request's query has that only administrators were shown: parameters, and words as values.
type novelty struct {
	// without is the address without those, or "" if there are none.
	without string
	// newName is set for a parameter of their own, selects for one named like a choice of screen, and named for a value such as admin.
	newName, selects, named bool
}

func (s sharedScript) noveltyOf(route crawl.Route) novelty {
	var n novelty
	address, err := url.Parse(route.URL)
	if err != nil {
		return n
	}
	query, words := address.Query(), "&"+withAllInputs(route).Words()
	for name, values := range address.Query() {
		isWord := strings.Contains(words, "&"+name+"=")
		if s.values.Has(name) && (!isWord || slices.Contains(s.values[name], values[0])) {
			continue
		}
		n.newName = n.newName || !s.values.Has(name)
		n.selects = n.selects || (isWord && (gate.SelectsAction(name) || screenParameter.MatchString(name)))
		n.named = n.named || adminPath.MatchString(values[0])
		query.Del(name)
		address.RawQuery = query.Encode()
		n.without = address.String()
	}
	return n
}

// withAllInputs restores the inputs that are tested on another request of the script.
func withAllInputs(route crawl.Route) crawl.Route {
	route.Inputs = route.Parameters()
	return route
}

// screenTechnique judges a request of a script that other users use too. It gives "" unless what only administrators were
// shown of it chooses a screen of its own. The controls are the request without that, and some that the others were led to.
func screenTechnique(ctx context.Context, env check.Env, visit *check.Visit, shared sharedScript, admin string) (string, error) {
	n := shared.noveltyOf(visit.Route)
	if n.without == "" {
		return "", nil
	}
	f := fetcher{env: env}
	at := func(address string) endpoint.Template {
		t := withoutCookies(visit.Claim.Template)
		t.URL = address
		return t
	}
	page := f.as(ctx, admin, at(visit.Route.URL))
	if f.err != nil {
		return "", f.err
	}
	own, ownHeading, ownFrame := outlineOf(page.Reply), true, true
	for _, address := range append([]string{n.without}, shared.addresses[:min(len(shared.addresses), maxPeers)]...) {
		if env.User.Gate.Refusal(at(address).Request()) != nil {
			continue
		}
		control := f.as(ctx, admin, at(address))
		if f.err != nil {
			return "", f.err
		}
		other := outlineOf(control.Reply)
		ownHeading, ownFrame = ownHeading && other.heading != own.heading, ownFrame && other.frame != own.frame
	}
	wasReadWhole := !env.Surface.Notes.Capped && !slices.Contains(env.Surface.Notes.Folded, visit.Route.Route)
	switch {
	case !ownHeading && (!ownFrame || !n.selects):
		return "", nil
	case n.named && (n.selects || ownFrame), ownHeading && ownFrame && wasReadWhole && (n.selects || n.newName):
		return unprivileged, nil
	}
	return unlinked, nil
}
