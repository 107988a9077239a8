// Package authn holds what the checks of authentication share: a page that
// needs the login, the credentials of a session, and logins of a check's own.
package authn

import (
	"cmp"
	"context"
	"io/fs"
	"maps"
	"net/http"
	"strings"
	"time"

	"assay/internal/scanner/auth/monitor"
	"assay/internal/scanner/check"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/page/diff"
)

const noProtectedPage check.Skipped = "No page was seen to need the login. Supply current credentials, " +
	"and keep a page that only members see in scope."

// ProtectedPage is one page as the scan's user and an anonymous visitor see it.
type ProtectedPage struct {
	LoggedIn, Anonymous check.Exchange
	// private is what the user was shown twice, and an anonymous visitor was not.
	private diff.Content
}

// ReadProtectedPage reads the claim's page. Its error is a check.Skipped if the page does not need the login.
func ReadProtectedPage(ctx context.Context, env check.Env, claim check.Claim) (*ProtectedPage, error) {
	own := endpoint.Request{Method: http.MethodGet, URL: claim.Template.URL}
	anonymous := own
	anonymous.Anonymous = true
	seen, err := env.SendAll(ctx, own, anonymous, own)
	if err != nil {
		return nil, err
	}
	if !monitor.ShowsMore(seen[2].Reply, seen[1].Reply) {
		return nil, noProtectedPage
	}
	private := diff.ContentOf(seen[0].Reply).Intersect(diff.ContentOf(seen[2].Reply)).Minus(diff.ContentOf(seen[1].Reply))
	maps.DeleteFunc(private, func(f diff.Fragment, _ int) bool { return strings.HasPrefix(f.Text, "HTTP status ") })
	return &ProtectedPage{LoggedIn: seen[2], Anonymous: seen[1], private: private}, nil
}

// Request asks for the page through sender, and reports whether it got the logged-in
// view. A status is not enough, since some sites send a refusal with 200.
func (p *ProtectedPage) Request(ctx context.Context, sender gate.Sender) (exchange check.Exchange, admitted bool, err error) {
	request := p.LoggedIn.Request
	request.Probe = true
	reply, err := sender.Send(ctx, request)
	if err != nil {
		return check.Exchange{}, false, err
	}
	shared := len(p.private.Intersect(diff.ContentOf(reply)))
	admitted = monitor.ShowsMore(reply, p.Anonymous.Reply) && shared > 0 && 3*shared >= 2*len(p.private)
	return check.Exchange{Request: request, Reply: reply}, admitted, nil
}

// TryFunc tries a flaw of the whole site against a view.
type TryFunc func(ctx context.Context, env check.Env, page *ProtectedPage) (check.Attempt, error)

// Check makes a check of the whole site out of one attempt on the user's login-check page.
// One that needs its own session runs last and in turn, since a login may end the scan's.
func Check(id, class string, advice fs.FS, needs check.Needs, try TryFunc) check.Check {
	kind := check.Kind{Name: id, Version: 1, Costly: true, Exclusive: needs.OwnSession}
	kind.Try = func(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
		if needs.OwnSession {
			release, err := LockLogins(ctx, env)
			if err != nil {
				return check.Attempt{}, err
			}
			defer release()
		}
		page, err := ReadProtectedPage(ctx, env, claim)
		if err != nil {
			return check.Attempt{}, err
		}
		attempt, err := try(ctx, env, page)
		attempt.CurlLimit = cmp.Or(attempt.CurlLimit, "it needs the session or credential that was made for the test, and none is kept")
		return attempt, err
	}
	return check.Check{
		ID: id, Class: class, Advice: advice, Needs: needs, SiteWide: true, Last: needs.OwnSession, Kinds: []check.Kind{kind}, Parts: OnePart,
		Part: func(ctx context.Context, env check.Env, _ string) ([]check.Candidate, error) {
			claim, err := LoginCheckClaim(env)
			if err != nil {
				return nil, err
			}
			return check.TryOnce(ctx, env, kind, claim, check.NewSiteWide(id, kind, claim))
		},
	}
}

// OnePart is the Parts of a check that does its work at once.
func OnePart(check.Env) []string { return []string{"login"} }

// LoginCheckClaim starts a claim about the user's login-check page.
func LoginCheckClaim(env check.Env) (check.Claim, error) {
	loginCheck := env.User.LoginCheck
	if loginCheck.URL == "" {
		return check.Claim{}, noProtectedPage
	}
	return check.Claim{Template: check.Page(loginCheck.URL), Marker: env.Marker,
		Baseline: check.Behaviour{Status: loginCheck.LoggedIn.Status}}, nil
}

// TimeOf is by the server's clock, where the reply gives it.
func TimeOf(reply *endpoint.Response) time.Time {
	if at, err := http.ParseTime(reply.Header.Get("Date")); err == nil {
		return at
	}
	return time.Now()
}
