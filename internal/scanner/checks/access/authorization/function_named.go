package authorization

import (
	"context"
	"fmt"
	"net/http"
	"slices"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check"
	"assay/internal/scanner/crawl"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/lexicon"
	"assay/internal/scanner/page/jsonscan"
)

const (
	// named stands in for an administrator with the API's own word that an operation is one's.
	named = "named"
	// maxSiblings bounds the administrator's operations that are tried as the control.
	maxSiblings = 5

	noAdministrator check.Skipped = "It compares an ordinary user with an administrator: give an identity with the role admin."
)

var adminLabel = lexicon.MustPattern("checks", "admin_only_label")

// isAdminOperation goes by a described operation's path or summary.
func isAdminOperation(t endpoint.Template) bool {
	return t.Control.NeedsLogin && t.Method == http.MethodGet && (adminPath.MatchString(t.Route) || adminLabel.MatchString(t.Label))
}

// searchNamed tests an API for which the scan has no administrator. The viewer is an identity, whose role was stated.
func searchNamed(ctx context.Context, env check.Env, visit *check.Visit, viewer check.User) ([]check.Candidate, error) {
	// An API that lies wholly below /admin is for those who can log in to it.
	isOrdinary := func(r crawl.Route) bool { return r.Control.NeedsLogin && !adminPath.MatchString(r.Route) }
	if !isAdminOperation(visit.Claim.Template) || viewer.Name == spec.Primary || !slices.ContainsFunc(env.Surface.Routes, isOrdinary) {
		return nil, noAdministrator
	}
	claim := withUsers(env, visit.Claim, "", "", viewer.Name)
	probe, err := fetchAs(ctx, env, viewer.Name, claim.Template)
	if err != nil || probe.isDenied() {
		return nil, err
	}
	asked := 0
	for _, r := range env.Surface.Routes {
		if asked == maxSiblings || r.NotTested != "" || r.Route == claim.Template.Route || !isAdminOperation(r.Template) {
			continue
		}
		asked++
		if sibling, err := fetchAs(ctx, env, viewer.Name, r.Template); err != nil {
			return nil, err
		} else if isForbidden(sibling) {
			claim.Related = []endpoint.Template{withoutCookies(r.Template)}
			break
		}
	}
	return check.FirstShown(ctx, env, functionID, functionKind.SkippedInDoubt(string(noAdministrator)), claim, []string{named})
}

func isForbidden(v view) bool { return v.isDenied() && v.Reply.Status != http.StatusNotFound }

func tryNamed(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
	viewer, f := claim.Details[viewerDetail], fetcher{env: env}
	probe, control := f.as(ctx, viewer, claim.Template), f.as(ctx, spec.Anonymous, claim.Template)
	switch {
	case f.err != nil:
		return check.Attempt{}, f.err
	case probe.isDenied():
		return notShown(ctx, env, claim, probe)
	case len(probe.content) == 0 || len(control.content) > 0 || refusal.MatchString(probe.Reply.Text()) && len(entriesOf(probe)) == 0 ||
		!slices.ContainsFunc(probe.Reply.Objects(), func(o *jsonscan.Object) bool { return o.Listed || len(o.Members) > 2 }):
		return inconclusive(probe, "The operation shows an ordinary user no data that a stranger lacks."), nil
	}
	why := ""
	if adminLabel.MatchString(claim.Template.Label) {
		why = "The description says that it is for administrators only. A stranger, who sent the control, is refused."
	} else if people.MatchString(claim.Template.Route) && len(mailAddress.FindAllString(probe.Reply.Text(), 3)) > 2 {
		why = "Its path is an administrator's, and it lists several people's e-mail addresses. A stranger, who sent the control, is refused."
	}
	for _, other := range claim.Related {
		if sibling := f.as(ctx, viewer, other); f.err == nil && isForbidden(sibling) {
			control, why = sibling, "Its path is an administrator's, as is that of the control, "+other.Path()+", which refuses that user."
		}
	}
	if why == "" {
		return suspect(probe, "An ordinary user gets data from a path that is named as an administrator's, "+
			"but nothing else marks it as one."), f.err
	}
	return check.Attempt{
		Shown: true, Probe: probe.Exchange, Control: &control.Exchange, Evidence: viewer + " got the operation's data.",
		Detail: fmt.Sprintf("The ordinary user %q got its data. %s", viewer, why) + asViewer,
	}, f.err
}
