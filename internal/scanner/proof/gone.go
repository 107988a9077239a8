package proof

import (
	"context"
	"net/http"
	"path"
	"slices"
	"strings"

	"assay/internal/scanner/check"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/endpoint/pathshape"
	"assay/internal/scanner/page/diff"
	"assay/internal/scanner/page/errorpage"
)

const (
	recordGone = "The record that the proof asks for is gone, but its route may not be. " +
		"Restore the record or, if a scan of the route finds nothing, " + markFixed + "."
	foreignNotFound = "The route is not found, but the page that says so is not the application's own, " +
		"so a gateway may be answering for it. " +
		whenWorking
	neighboursGone = "The route is not found, and nor do its neighbours work, so that part of the application may be down. " + whenWorking
)

// seemsGone reports whether a route that worked now answers as an address that does not exist.
func seemsGone(claim check.Claim, control *endpoint.Response) bool {
	now, missing := check.BehaviourOf(control), claim.SiteState.NotFound
	if errorpage.IsNotFound(now.Status) {
		return now.Status != claim.Baseline.Status
	}
	// Some applications say so with a page of status 200, or a redirect.
	if missing.URL == "" || now != missing.Baseline || now.AsksPassword || now.SendsToLogin || now.Status >= http.StatusBadRequest {
		return false
	}
	digest := check.DigestOf(control, claim.Template.URL, "")
	hasChanged := missing.Digest.Minus(claim.Digest).ShareIn(digest) >= certainShare && claim.Digest.Minus(missing.Digest).ShareIn(digest) == 0
	return missing.Digest.ShareIn(digest) >= certainShare && (now != claim.Baseline || hasChanged)
}

// judgeGone is provisional, until confirmGone has looked at the rest of the application.
func judgeGone(claim check.Claim, control check.Exchange) Verdict {
	if strings.Contains(claim.Template.Route, pathshape.Variable) || claim.Effect.IsMiss(control) {
		return inconclusive(recordGone)
	}
	return Verdict{Result: Fixed, Reason: "The route is gone.", gone: []check.Exchange{control}}
}

// missingBeside gives an address in the folder of another, at which nothing is.
func missingBeside(address, marker string) string {
	page := check.Page(address)
	return page.Origin() + path.Join(path.Dir(strings.TrimSuffix("/"+page.Path(), "/")), marker)
}

// notFoundPage records how the application answers for an address that does not exist, beside the claim's route.
// It is zero if that cannot be learned.
func (p Prover) notFoundPage(ctx context.Context, claim check.Claim) check.ReferencePage {
	address := missingBeside(claim.Template.URL, claim.Marker)
	missing, err := p.env(claim).SendProbe(ctx, check.Page(address))
	if err != nil || isBlockStatus(missing.Reply.Status) {
		return check.ReferencePage{}
	}
	return check.ReferencePage{URL: address, Baseline: check.BehaviourOf(missing.Reply),
		Digest: check.DigestOf(missing.Reply, address, "").Sample()}
}

// confirmGone gives the reason to doubt that routes were removed, or "". The application's own not-found page must
// answer for them, while their neighbours work.
func (p Prover) confirmGone(ctx context.Context, claim check.Claim, gone []check.Exchange, site siteCheck) (doubt string, _ error) {
	recorded := claim.SiteState.NotFound
	address := recorded.URL
	if address == "" {
		// With no record of that page, it is taken from beside the others, which must then all work.
		if !site.whole {
			return foreignNotFound, nil
		}
		address = missingBeside(claim.SiteState.ReferencePages[0].URL, claim.Marker)
	}
	missing, err := p.env(claim).SendProbe(ctx, check.Page(address))
	if isRefusal(err) {
		return "The route is not found, and the scope has no room to ask for the application's own not-found page. Widen it, or " +
			markFixed + ".", nil
	} else if err != nil {
		return "", err
	}
	isOwn := func(route check.Exchange) bool {
		now, usual := diff.LookOf(route.Request, route.Reply), diff.LookOf(missing.Request, missing.Reply)
		if errorpage.IsNotFound(now.Status) && errorpage.IsNotFound(usual.Status) {
			now.Status = usual.Status
		}
		return now.Resembles(usual)
	}
	isAsRecorded := check.BehaviourOf(missing.Reply) == recorded.Baseline &&
		recorded.Digest.Resembles(check.DigestOf(missing.Reply, address, ""))
	if (recorded.URL != "" && !isAsRecorded) || slices.ContainsFunc(gone, func(e check.Exchange) bool { return !isOwn(e) }) {
		return foreignNotFound, nil
	}
	return p.checkNeighbours(ctx, claim.SiteState.Neighbours)
}

func (p Prover) checkNeighbours(ctx context.Context, neighbours []check.ReferencePage) (doubt string, _ error) {
	for _, neighbour := range neighbours {
		switch _, works, err := p.visit(ctx, neighbour); {
		case isRefusal(err):
		case err != nil || works:
			return "", err
		default:
			doubt = neighboursGone
		}
	}
	return doubt, nil
}
