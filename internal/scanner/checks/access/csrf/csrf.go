// Package csrf finds forms that another site can submit in a logged-in user's name. The
// proof is a marker that a forged request stored, or a record of the scan's that it deleted, where an anonymous visitor's did not.
package csrf

import (
	"context"
	"embed"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check"
	"assay/internal/scanner/check/oracle"
	"assay/internal/scanner/crawl"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate/session"
	"assay/internal/scanner/page/formtoken"
)

//go:embed advice
var advice embed.FS

const (
	id           = "csrf"
	unseenCookie = ", but the session cookie's SameSite attribute was not seen. Log in with type form to have it judged."
)

// Check finds cross-site request forgery.
func Check() check.Check {
	return check.Check{ID: id, Class: "csrf", Advice: advice, Needs: check.Needs{Login: true}, AnyRequest: true,
		Applies: func(t endpoint.Template, in endpoint.Input) bool {
			return acts(t) && !oracle.IsAmbient(in) && in.In != endpoint.Header
		},
		Submits: true, Endpoint: search, Kinds: []check.Kind{kind(), ownRecordKind},
		Last: true, InTurn: true, Parts: creators, Part: searchOwnRecord}
}

func kind() check.Kind { return check.Kind{Name: id, Version: 1, Costly: true, Try: try} }

// acts reports whether a request is one that another site's form could send, and that may change something.
func acts(t endpoint.Template) bool {
	return t.Method == http.MethodPost && !t.SignIn && !oracle.OnlyReads(t)
}

func search(ctx context.Context, env check.Env, visit *check.Visit) ([]check.Candidate, error) {
	t := visit.Claim.Template
	switch _, writable := textField(t, env.Marker); {
	case !acts(t) || env.User.Authentication == nil:
		return nil, env.Inapplicable(func(r crawl.Route) bool { return r.As != spec.Anonymous && acts(r.Template) },
			"No form was found that acts for a member and that the write policy lets through. Name one in allow_writes.")
	case exposureOf(env.User, t) == protected:
		return nil, nil
	case !writable:
		return nil, check.Skipped("The form stores no text by which a forged request would show. Test it by hand.")
	}
	forgery := kind()
	forgery.Try = func(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
		attempt, err := try(ctx, env, claim)
		// Only a refusal, or a page that shows the text, says what became of the request.
		if err == nil && !attempt.Shown && attempt.Doubt == "" && check.BehaviourOf(attempt.Probe.Reply) == claim.Baseline {
			err = check.Skipped("A forged request was answered as an ordinary one is, and no page was seen to show its text. Test it by hand.")
		}
		return attempt, err
	}
	return check.FirstShown(ctx, env, id, forgery, visit.Claim, []string{"forged"})
}

// textField finds a field that the crawl filled in.
func textField(t endpoint.Template, marker string) (endpoint.Input, bool) {
	return check.Find(t.Parameters(), func(in endpoint.Input) bool { return in.In != endpoint.Query && t.Value(in) == marker })
}

// exposure says whether a browser sends the user's credentials with another site's request. Only Strict keeps them from a link.
type exposure int

const (
	protected exposure = iota
	// unknown is a cookie that was given, so that its attributes were never seen.
	unknown
	// noSameSite has no SameSite attribute, which only some browsers read as Lax.
	noSameSite
	exposed
)

func exposureOf(user check.User, t endpoint.Template) exposure {
	s := user.Gate.Session()
	address, err := url.Parse(t.URL)
	switch {
	case err != nil || s.Bearer() != "" || len(s.Granted().Headers) > 0 || user.Authentication.Type == spec.AuthHeader:
		return protected
	case user.Authentication.Type == spec.AuthQuery:
		return protected
	case user.Authentication.Type.IsHTTP():
		return exposed
	case user.Authentication.Type == spec.AuthCookie:
		return unknown
	}
	cookies := slices.DeleteFunc(s.Acquired(), func(c session.Cookie) bool { return !c.Login || !c.IsSecret() || !c.AppliesTo(address) })
	has := func(modes ...http.SameSite) bool {
		return slices.ContainsFunc(cookies, func(c session.Cookie) bool { return slices.Contains(modes, c.SameSite) })
	}
	switch {
	case len(cookies) == 0 || has(http.SameSiteStrictMode) || t.MayWrite() && has(http.SameSiteLaxMode):
		return protected
	case t.MayWrite() && has(0, http.SameSiteDefaultMode):
		return noSameSite
	case user.Authentication.Type == spec.AuthBrowser:
		return unknown
	default:
		return exposed
	}
}

// forge gives what a form on another site could send: no token, no header of a script, and one of a form's own types.
func forge(t endpoint.Template, site, marker string) endpoint.Template {
	for _, in := range t.Parameters() {
		if value := t.Value(in); formtoken.Is(in.Name, value) || (formtoken.MayBe(value) && !strings.Contains(value, marker)) {
			t = t.Set(in, "")
		}
	}
	contentType := t.Header.Get("Content-Type")
	if !strings.Contains(contentType, "form") {
		contentType = "text/plain"
	}
	t.Token = nil
	t.Header = http.Header{"Content-Type": {contentType}, "Origin": {site}, "Referer": {site + "/"}, "Sec-Fetch-Site": {"cross-site"}}
	return t
}

func try(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
	field, writable := textField(claim.Template, claim.Marker)
	if !writable || claim.Technique != "forged" {
		return check.Attempt{}, claim.UnknownTechnique()
	}
	if env.User.Authentication == nil {
		return check.Attempt{}, check.Skipped("The proof needs a logged-in user. Supply authentication, and test again.")
	}
	probe, page, err := submitForged(ctx, env, claim, field, false)
	if err != nil {
		return check.Attempt{}, err
	}
	exposure := exposureOf(env.User, claim.Template)
	if page == "" || exposure == protected {
		return check.Attempt{Probe: probe, Fixed: exposure == protected || probe.Reply.Status == http.StatusForbidden}, nil
	}
	control, controlPage, err := submitForged(ctx, env, claim, field, true)
	if err != nil || controlPage != "" {
		return check.Attempt{Probe: probe, Doubt: "A stranger can submit the form too, so forging it gains nothing."}, err
	}
	if exposure == unknown {
		return check.Attempt{Probe: probe, Suspect: true,
			Doubt: "A forged request was stored" + unseenCookie}, nil
	}
	attempt := check.Attempt{
		Shown: true, Probe: probe, Control: &control, Evidence: "The forged text then showed at " + check.Page(page).Path() + ".",
		Detail:    "A request from another origin, with no token, was stored. The control, the same without the session, was not.",
		CurlLimit: "it only sends the forged request: then open " + page,
	}
	if exposure == noSameSite {
		attempt.Variant = "unmarked"
	}
	return attempt, nil
}

// submitForged forges the request with a fresh marker, and gives the address of a page that shows it afterwards, or "".
func submitForged(ctx context.Context, env check.Env, claim check.Claim, field endpoint.Input,
	anonymous bool) (check.Exchange, string, error) {
	t := claim.Template
	marker, original := env.FreshMarker(), t.Request()
	request := forge(t, "https://"+check.OffSiteHost(env.Marker), claim.Marker).Set(field, marker).Request()
	request.Probe, request.Original, request.Anonymous, request.Forged = true, &original, anonymous, true
	exchange, err := env.Send(ctx, request)
	if err != nil || exchange.Reply.Status >= http.StatusBadRequest {
		return exchange, "", err
	}
	base, err := url.Parse(t.URL)
	if err != nil {
		return exchange, "", err
	}
	refs := []string{exchange.Reply.Header.Get("Location"), base.Path, path.Dir(base.Path), env.User.LoginCheck.URL}
	if t.Token != nil {
		refs = append(refs, t.Token.Page)
	}
	asked := map[string]bool{}
	for _, ref := range refs {
		address, err := base.Parse(ref)
		// An address that carries the marker would only echo it.
		if err != nil || ref == "" || asked[address.String()] || strings.Contains(ref, marker) {
			continue
		}
		asked[address.String()] = true
		later := check.Page(address.String()).Request()
		if later.Probe = true; env.User.Gate.Refusal(later) != nil {
			continue
		}
		// A message that is shown once repeats the text without having stored it.
		shows := true
		for i := 0; i < 2 && shows; i++ {
			reply, err := env.Sender.Send(ctx, later)
			if err != nil {
				return exchange, "", err
			}
			shows = strings.Contains(reply.Text(), marker)
		}
		if shows {
			return exchange, address.String(), nil
		}
	}
	return exchange, "", nil
}
