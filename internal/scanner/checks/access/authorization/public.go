package authorization

import (
	"context"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check"
	"assay/internal/scanner/crawl"
)

// maxPeers bounds the like pages that one is compared with.
const maxPeers = 3

// consoleTools matches what a page that is only read seldom has: a form that posts, a table, or an e-mail address.
var consoleTools = regexp.MustCompile(`(?i)<form\s[^>]*method=["']?post|<table\b|\w@[\w-]+\.[a-z]{2,}[\s<"]`)

// isMeantToBePublic looks for evidence that a page is no protected area, although a step of its path names one.
func isMeantToBePublic(ctx context.Context, env check.Env, visit *check.Visit) (bool, error) {
	t := visit.Claim.Template
	steps := strings.Split(t.Route, "/")
	named := slices.IndexFunc(steps, adminPath.MatchString)
	if env.Surface == nil || named < 0 || !visit.Reply.IsHTML() {
		return false, nil
	}
	if consoleTools.MatchString(visit.Reply.Text()) {
		// A link in the footer does not make a console public.
		return isOneOfAFamily(ctx, env, visit, steps, named)
	}
	area := t.Origin() + strings.Join(steps[:named+1], "/")
	if isLinkedPublicly(env, t.Origin()+t.Route, area) {
		return true, nil
	}
	if len(env.Surface.Seen) == 0 && env.User.Authentication != nil {
		if linked, err := isLinkedFromAbove(ctx, env, visit, area); linked || err != nil {
			return linked, err
		}
	}
	return isOneOfAFamily(ctx, env, visit, steps, named)
}

// isLinkedPublicly reports whether links led an anonymous visitor to the page, and not from an area that was entered by its address.
func isLinkedPublicly(env check.Env, page, area string) bool {
	linked := false
	for i, route := range env.Surface.Routes {
		address := route.Origin() + route.Route
		isEntrance := strings.HasPrefix(address+"/", area+"/") && !strings.HasPrefix(address, page) &&
			!strings.Contains(route.URL, "?") && route.Baseline.Status < http.StatusBadRequest && !route.LoginForm
		switch arrival := anonymousArrival(env, i); {
		case arrival == check.ByAddress && isEntrance:
			return false
		case arrival == check.ByLink && address == page:
			linked = true
		}
	}
	return linked
}

// isLinkedFromAbove stands in for an anonymous crawl. It asks, without a login, for a few of the pages that may have led to this one.
func isLinkedFromAbove(ctx context.Context, env check.Env, visit *check.Visit, area string) (bool, error) {
	const mostPages = 10
	t, asked := visit.Claim.Template, 0
	link := regexp.MustCompile(`<a\s[^>]*href=["']?(?:` + regexp.QuoteMeta(t.Origin()) + `)?` + regexp.QuoteMeta(t.Path()) + `["'\s>]`)
	for _, route := range env.Surface.Routes {
		if asked == mostPages || route.Depth >= visit.Route.Depth || route.Guessed || !check.IsPlainGet(route) || !route.Baseline.HTML ||
			route.Origin() != t.Origin() || strings.HasPrefix(route.Origin()+route.Route+"/", area+"/") {
			continue
		}
		asked++
		page, err := fetchAs(ctx, env, spec.Anonymous, withoutCookies(route.Template))
		if err != nil || (!page.isDenied() && link.MatchString(page.Reply.Text())) {
			return err == nil, err
		}
	}
	return false, nil
}

// anonymousArrival says how a visitor with no login came to the surface's i-th route.
func anonymousArrival(env check.Env, i int) check.Arrival {
	if len(env.Surface.Seen) == 0 && env.User.Authentication == nil {
		return check.ArrivalAt(env.Surface.Routes[i])
	}
	if i < len(env.Surface.Seen) {
		if seen, _ := check.Find(env.Surface.Seen[i], func(s check.Seen) bool { return s.User == spec.Anonymous }); !seen.Denied {
			return seen.Arrival
		}
	}
	return ""
}

// isOneOfAFamily reports whether the named step is a record's name: with another in its place, an anonymous visitor gets
// a page of the same frame, whose heading differs only there. Pages at the root share a layout without being a family.
func isOneOfAFamily(ctx context.Context, env check.Env, visit *check.Visit, steps []string, named int) (bool, error) {
	if named < 2 {
		return false, nil
	}
	t, asked := visit.Claim.Template, 0
	isSibling := func(r crawl.Route) bool {
		other := strings.Split(r.Route, "/")
		return check.IsPlainGet(r) && r.Baseline.Status == http.StatusOK && r.Origin() == t.Origin() && len(other) == len(steps) &&
			!adminPath.MatchString(r.Route) && other[named] != "" &&
			slices.Equal(other[:named], steps[:named]) && slices.Equal(other[named+1:], steps[named+1:])
	}
	f := fetcher{env: env}
	var own view
	for _, route := range env.Surface.Routes {
		if asked == maxPeers || !isSibling(route) {
			continue
		}
		if asked++; asked == 1 {
			own = f.as(ctx, spec.Anonymous, withoutCookies(t))
		}
		sibling := f.as(ctx, spec.Anonymous, withoutCookies(route.Template))
		if f.err != nil {
			return false, f.err
		}
		if len(sibling.content) > 0 && differsOnlyInName(outlineOf(own.Reply), outlineOf(sibling.Reply), strings.ToLower(steps[named])) {
			return true, nil
		}
	}
	return false, nil
}

func differsOnlyInName(own, sibling outline, name string) bool {
	around := strings.Split(own.heading, name)
	isMissing := func(text string) bool { return !strings.Contains(sibling.heading, text) }
	return own.frame == sibling.frame && len(around) > 1 && !slices.ContainsFunc(around, isMissing)
}
