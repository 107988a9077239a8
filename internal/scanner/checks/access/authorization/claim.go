package authorization

import (
	"cmp"
	"context"
	"net/http"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/auth/monitor"
	"assay/internal/scanner/check"
	"assay/internal/scanner/endpoint"
)

// The names in a claim's Details.
const (
	ownerDetail  = "owner"
	viewerDetail = "viewer"
	// loginCheckDetail is a page that needs the viewer's login.
	loginCheckDetail = "witness"
)

const asViewer = " Repeat it with that user's credentials."

// twoUsers is the CurlLimit of a proof that one user gets another's page.
const twoUsers = "the evidence is that two users get the same reply: run it with the credentials of each"

func withUsers(env check.Env, claim check.Claim, technique, owner, viewer string) check.Claim {
	claim.Template = withoutCookies(claim.Template)
	claim.Technique, claim.Details = technique, map[string]string{ownerDetail: owner, viewerDetail: viewer}
	if as, known := env.As(viewer); known && as.User.LoginCheck.URL != "" {
		claim.Details[loginCheckDetail] = as.User.LoginCheck.URL
	}
	return claim
}

// notShown is the attempt of a flaw that did not show to the viewer. In a replay
// that is a fix only if the viewer's login still works.
func notShown(ctx context.Context, env check.Env, claim check.Claim, probe view) (check.Attempt, error) {
	if env.Surface != nil {
		return check.Attempt{Probe: probe.Exchange}, nil
	}
	viewer := claim.Details[viewerDetail]
	pages := []endpoint.Template{check.Page(cmp.Or(claim.Details[loginCheckDetail], env.Target)), claim.Template}
	// The page that showed the login may be the one that has been mended.
	for _, reference := range claim.SiteState.ReferencePages {
		if page := check.Page(reference.URL); env.User.Gate.Refusal(page.Request()) == nil {
			pages = append(pages, page)
		}
	}
	for _, page := range pages {
		f := fetcher{env: env}
		loggedIn := f.as(ctx, viewer, page)
		anonymous := f.as(ctx, spec.Anonymous, page)
		if f.err != nil {
			return check.Attempt{}, f.err
		}
		// An anonymous visitor is asked to log in where a user is told that the record is not there.
		toldApart := loggedIn.Reply.Status == http.StatusNotFound && monitor.DemandsLogin(page.URL, anonymous.Reply)
		if toldApart || monitor.ShowsMore(loggedIn.Reply, anonymous.Reply) {
			return check.Attempt{Probe: probe.Exchange, Fixed: true}, nil
		}
	}
	return check.Attempt{},
		check.Skipped("The login of " + viewer + " could not be shown to work. Supply current credentials, and test again.")
}

func inconclusive(v view, doubt string) check.Attempt {
	return check.Attempt{Probe: v.Exchange, Doubt: doubt}
}

// suspect is for a flaw that cannot be proved, and so becomes a lead.
func suspect(v view, doubt string) check.Attempt {
	return check.Attempt{Probe: v.Exchange, Doubt: doubt, Suspect: true}
}
