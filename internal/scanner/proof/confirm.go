package proof

import (
	"context"
	"net/http"
	"slices"

	"assay/internal/scanner/auth/monitor"
	"assay/internal/scanner/check"
	"assay/internal/scanner/endpoint"
)

// The shares of a page's hashes that must still be there.
const (
	// referenceShare allows for a front page whose news has changed.
	referenceShare = 0.5
	// ownShare is of the hashes that set a page apart from the site's layout.
	ownShare = 1.0 / 3
	// newShare is the most that a page which selects nothing may have gained.
	newShare = 1.0 / 5
	// certainShare is for a page that must vouch for the site or the login by itself.
	certainShare = 2.0 / 3
)

const (
	noCredentials = "The flaw was found with a login, and a stranger may not see it. Supply authentication and test again."
	loginFailed   = "The flaw was found with a login, and the credentials could not be shown to work. " +
		"Supply current ones in authentication, and keep a page that needs the login in scope."
	otherSite = "The application's known pages do not answer as they did, so it may be down, in maintenance or replaced. " +
		"Test again when it is up, with its start page in scope."
	otherPage       = "Another page, such as a maintenance notice, answers in the route's place. " + whenWorking
	firewallBlocked = "A firewall refused nearly all of the scan's probes. " + passFirewall
)

// confirm looks for any other reason why a flaw did not show. It asks after the
// replay, so that an outage or a logout that began during it is seen.
func (p Prover) confirm(ctx context.Context, stored *Stored, verdict Verdict) (Verdict, error) {
	claim := stored.claim
	isGone := len(verdict.gone) > 0
	// A public route that anonymous visitors no longer find may have moved behind the login.
	mayHide := isGone && claim.SiteState.LoginCheck.URL != ""
	needsLogin := stored.loggedIn && (!claim.SiteState.Public || mayHide)
	switch {
	case needsLogin && !p.Credentials:
		return inconclusive(noCredentials), nil
	case needsLogin && p.LoginLost:
		return inconclusive(loginFailed), nil
	case p.Firewall && stored.owner.Input != nil:
		return inconclusive(firewallBlocked), nil
	}
	site, err := p.checkSite(ctx, claim, isGone)
	if err != nil {
		return Verdict{}, err
	}
	if needsLogin {
		if holds, err := p.loginHolds(ctx, claim); err != nil || !holds {
			return inconclusive(loginFailed), err
		}
	}
	var now check.Digest
	if verdict.control != nil {
		now = check.DigestOf(verdict.control, claim.Template.URL, "")
	}
	own := claim.Digest.Minus(site.layout)
	if !site.recognised && (isGone || own.ShareIn(now) < certainShare) {
		return inconclusive(otherSite), nil
	}
	if isGone {
		if doubt, err := p.confirmGone(ctx, claim, verdict.gone, site); err != nil || doubt != "" {
			return inconclusive(doubt), err
		}
	}
	if verdict.control != nil && !verdict.masked && showsOtherPage(claim, verdict, site.layout) {
		return inconclusive(otherPage), nil
	}
	return verdict, nil
}

// showsOtherPage reports whether the control has lost what set it apart from the layout, or says much that it did not.
func showsOtherPage(claim check.Claim, verdict Verdict, layout check.Digest) bool {
	if verdict.screening != nil && verdict.screening.ValueMatters {
		return false
	}
	own := claim.Digest.Minus(layout)
	if own.Len() > 0 && own.ShareIn(check.DigestOf(verdict.control, claim.Template.URL, "")) < ownShare {
		return true
	}
	var was, added check.Digest
	if verdict.screening != nil {
		was, added = verdict.screening.TextChange(claim)
	} else if own.Len() == 0 && claim.Digest.Len() > 0 && claim.Digest.Len() < check.MaxHashes {
		added = check.TextDigestOf(verdict.control, claim.Template.URL, "").Minus(claim.Digest)
	}
	return float64(added.Minus(layout).Len()) > newShare*float64(was.Minus(layout).Len())
}

// siteCheck is what a claim's reference pages show now.
type siteCheck struct {
	// whole is set when it was recognised by every page that was asked for.
	recognised, whole bool
	// layout holds the hashes of the reference pages at other addresses than the claim's.
	layout check.Digest
}

// checkSite recognises the application when at least half of the reference pages that
// may be asked for look as they did, and have not become one and the same page.
func (p Prover) checkSite(ctx context.Context, claim check.Claim, gone bool) (siteCheck, error) {
	var site siteCheck
	var before, now []check.Digest
	asked := 0
	for _, reference := range claim.SiteState.ReferencePages {
		isOwn := check.Page(reference.URL).Path() == claim.Template.Path()
		if isOwn && gone {
			continue
		}
		digest, works, err := p.visit(ctx, reference)
		if isRefusal(err) {
			continue
		} else if err != nil {
			return site, err
		}
		asked++
		if !isOwn {
			site.layout = append(site.layout, digest...)
		}
		if works {
			before, now = append(before, reference.Digest), append(now, digest.Sample())
		}
	}
	site.recognised = len(now) > 0 && 2*len(now) >= asked && (allAlike(before) || !allAlike(now))
	site.whole = site.recognised && len(now) == asked
	return site, nil
}

// visit asks for a recorded page, and reports whether it answers as it did.
func (p Prover) visit(ctx context.Context, page check.ReferencePage) (now check.Digest, works bool, _ error) {
	reply, err := p.Sender.Send(ctx, endpoint.Request{Method: http.MethodGet, URL: page.URL})
	if err != nil {
		return nil, false, err
	}
	now = check.DigestOf(reply, page.URL, "")
	return now, check.BehaviourOf(reply) == page.Baseline && page.Digest.ShareIn(now) >= referenceShare, nil
}

func allAlike(pages []check.Digest) bool {
	return !slices.ContainsFunc(pages, func(m check.Digest) bool { return !slices.Equal(m, pages[0]) })
}

// loginHolds asks for a login-check page. Where a site has none, a page that still shows
// the user what it withholds from anonymous visitors will do.
func (p Prover) loginHolds(ctx context.Context, claim check.Claim) (bool, error) {
	for _, loginCheck := range slices.Compact([]monitor.SessionCheck{claim.SiteState.LoginCheck, p.SiteState.LoginCheck}) {
		if holds, err := loginCheck.Confirms(ctx, p.Sender); holds || ifFatal(ctx, err) != nil {
			return holds, err
		}
	}
	var pages []check.Claim
	if t := claim.Template; t.Token == nil && !t.SignIn {
		pages = append(pages, claim)
	}
	for _, reference := range claim.SiteState.ReferencePages {
		pages = append(pages, check.Claim{Template: check.Page(reference.URL), Baseline: reference.Baseline, Digest: reference.Digest})
	}
	for _, page := range pages {
		if holds, err := p.showsMoreWhenLoggedIn(ctx, page); holds || ifFatal(ctx, err) != nil {
			return holds, err
		}
	}
	return false, nil
}

func (p Prover) showsMoreWhenLoggedIn(ctx context.Context, page check.Claim) (bool, error) {
	request := page.Template.Request()
	request.Probe = true
	anonymous, err := anonymousSender{p.Sender}.Send(ctx, request)
	if err != nil {
		return false, err
	}
	loggedIn, err := p.Sender.Send(ctx, request)
	if err != nil {
		return false, err
	}
	if check.BehaviourOf(loggedIn) != page.Baseline || loggedIn.Status >= http.StatusMultipleChoices ||
		anonymous.Status >= http.StatusInternalServerError {
		return false, nil
	}
	private := page.Digest.Minus(check.DigestOf(anonymous, request.URL, ""))
	return monitor.DemandsLogin(request.URL, anonymous) || private.ShareIn(check.DigestOf(loggedIn, request.URL, "")) >= certainShare, nil
}
