package proof

import (
	"context"
	"net/http"
	"slices"

	"assay/internal/scanner/auth/monitor"
	"assay/internal/scanner/check"
	"assay/internal/scanner/endpoint"
)

// The shares of a page's marks that must still be there.
const (
	// landmarkShare allows for a front page whose news has changed.
	landmarkShare = 0.5
	// ownShare is of the marks that set a page apart from the site's layout.
	ownShare = 1.0 / 3
	// surely is for a page that must vouch for the site or the login by itself.
	surely = 2.0 / 3
)

const (
	noCredentials = "The flaw was found with a login, and a stranger may not see it. Supply authentication and test again."
	loginFailed   = "The flaw was found with a login, and the credentials could not be shown to work. " +
		"Supply current ones in authentication, and keep a page that needs the login in scope."
	otherSite = "The application's known pages do not answer as they did, so it may be down, in maintenance or replaced. " +
		"Test again when it is up, with its start page in scope."
	otherPage = "Another page, such as a maintenance notice, answers in the route's place. " + whenWorking
	walledOff = "A firewall refused nearly all of the scan's probes. " + passFirewall
)

// confirm looks for any other reason why a flaw did not show. It asks after the
// replay, so that an outage or a logout that began during it is seen.
func (p Prover) confirm(ctx context.Context, stored *Stored, verdict Verdict) (Verdict, error) {
	claim := stored.claim
	// A public route that strangers no longer find may have moved behind the login.
	mayHide := verdict.gone && claim.SiteState.LoginCheck.URL != ""
	needsLogin := stored.loggedIn && (!claim.SiteState.Public || mayHide)
	switch {
	case needsLogin && !p.Credentials:
		return doubt(noCredentials), nil
	case needsLogin && p.LoginLost:
		return doubt(loginFailed), nil
	case p.Firewall && stored.owner.Input != nil:
		return doubt(walledOff), nil
	}
	site, err := p.survey(ctx, claim, verdict.gone)
	if err != nil {
		return Verdict{}, err
	}
	if needsLogin {
		if holds, err := p.loginHolds(ctx, claim); err != nil || !holds {
			return doubt(loginFailed), err
		}
	}
	var now check.Digest
	if verdict.control != nil {
		now = check.DigestOf(verdict.control, claim.Template.URL, "")
	}
	own := claim.Digest.Minus(site.layout)
	if !site.recognised && (verdict.gone || own.ShareIn(now) < surely) {
		return doubt(otherSite), nil
	}
	readsInput := verdict.screening != nil && verdict.screening.ValueMatters
	if verdict.control != nil && !verdict.masked && !readsInput && own.Len() > 0 && own.ShareIn(now) < ownShare {
		return doubt(otherPage), nil
	}
	return verdict, nil
}

// sight is what a claim's landmarks show now.
type sight struct {
	recognised bool
	// layout holds the marks of the landmarks at other addresses than the claim's.
	layout check.Digest
}

// survey recognises the application when at least half of the landmarks that
// may be asked for look as they did, and have not become one and the same page.
func (p Prover) survey(ctx context.Context, claim check.Claim, gone bool) (sight, error) {
	var site sight
	var before, now []check.Digest
	asked := 0
	for _, landmark := range claim.SiteState.ReferencePages {
		isOwn := check.Page(landmark.URL).Path() == claim.Template.Path()
		if isOwn && gone {
			continue
		}
		reply, err := p.Sender.Send(ctx, endpoint.Request{Method: http.MethodGet, URL: landmark.URL})
		if isRefusal(err) {
			continue
		} else if err != nil {
			return site, err
		}
		asked++
		marks := check.DigestOf(reply, landmark.URL, "")
		if !isOwn {
			site.layout = append(site.layout, marks...)
		}
		if check.BehaviourOf(reply) == landmark.Baseline && landmark.Digest.ShareIn(marks) >= landmarkShare {
			before, now = append(before, landmark.Digest), append(now, marks.Sample())
		}
	}
	site.recognised = len(now) > 0 && 2*len(now) >= asked && (allAlike(before) || !allAlike(now))
	return site, nil
}

func allAlike(pages []check.Digest) bool {
	return !slices.ContainsFunc(pages, func(m check.Digest) bool { return !slices.Equal(m, pages[0]) })
}

// loginHolds asks a witness. Where a site has none, a page that still shows
// members what it withholds from strangers will do.
func (p Prover) loginHolds(ctx context.Context, claim check.Claim) (bool, error) {
	for _, witness := range slices.Compact([]monitor.SessionCheck{claim.SiteState.LoginCheck, p.SiteState.LoginCheck}) {
		if holds, err := witness.Confirms(ctx, p.Sender); holds || ifHalting(ctx, err) != nil {
			return holds, err
		}
	}
	var pages []check.Claim
	if t := claim.Template; t.Token == nil && !t.SignIn {
		pages = append(pages, claim)
	}
	for _, landmark := range claim.SiteState.ReferencePages {
		pages = append(pages, check.Claim{Template: check.Page(landmark.URL), Baseline: landmark.Baseline, Digest: landmark.Digest})
	}
	for _, page := range pages {
		if holds, err := p.showsMembersMore(ctx, page); holds || ifHalting(ctx, err) != nil {
			return holds, err
		}
	}
	return false, nil
}

func (p Prover) showsMembersMore(ctx context.Context, page check.Claim) (bool, error) {
	request := page.Template.Request()
	request.Probe = true
	outside, err := stranger{p.Sender}.Send(ctx, request)
	if err != nil {
		return false, err
	}
	inside, err := p.Sender.Send(ctx, request)
	if err != nil {
		return false, err
	}
	if check.BehaviourOf(inside) != page.Baseline || inside.Status >= http.StatusMultipleChoices || outside.Status >= http.StatusInternalServerError {
		return false, nil
	}
	private := page.Digest.Minus(check.DigestOf(outside, request.URL, ""))
	return monitor.DemandsLogin(request.URL, outside) || private.ShareIn(check.DigestOf(inside, request.URL, "")) >= surely, nil
}
