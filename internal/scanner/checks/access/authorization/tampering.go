package authorization

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check"
	"assay/internal/scanner/crawl"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/lexicon"
)

const tamperingID = "role-tampering"

var (
	privilegeName = lexicon.MustPattern("checks", "privilege_name")
	roleValue     = lexicon.MustPattern("checks", "role_value")
	// raised gives, for a value that says no, the one that says yes.
	raised = raisedValues()
)

// RoleTampering finds routes that believe a user's own word about that user's role.
func RoleTampering() check.Check {
	return check.Check{
		ID: tamperingID, Class: "privilege_escalation", Advice: advice, Needs: check.Needs{Login: true}, AnyRequest: true,
		Endpoint: searchTampering, Kinds: []check.Kind{tamperingKind},
	}
}

var tamperingKind = check.Kind{Name: tamperingID, Version: 1, Costly: true, Try: tryTampering}

func searchTampering(ctx context.Context, env check.Env, visit *check.Visit) ([]check.Candidate, error) {
	access, err := accessRow(ctx, env, visit)
	viewers := unprivilegedUsers(env)
	if err != nil {
		return nil, err
	} else if len(viewers) == 0 {
		return nil, check.Skipped("It needs an ordinary user: give an identity with the role user.")
	}
	viewer := viewers[0]
	denied := visit.Reply.Status == http.StatusForbidden
	if access != nil {
		denied = isDeniedTo(access, viewer.Name)
	}
	if !denied || !onlyReads(visit) {
		return nil, env.Inapplicable(
			func(r crawl.Route) bool {
				return r.Baseline.Status == http.StatusForbidden || (r.As != "" && r.As != spec.Anonymous)
			},
			"No page was found that the user is refused. Give an identity with the role admin, whose pages are then tried.")
	}
	inputs := map[endpoint.Input]string{{In: endpoint.Query, Name: "admin"}: "true", {In: endpoint.Query, Name: "role"}: "admin"}
	for _, c := range viewer.Gate.Session().Acquired() {
		if value := raised[strings.ToLower(c.Value)]; value != "" && privilegeName.MatchString(c.Name) {
			inputs[endpoint.Input{In: endpoint.Cookie, Name: c.Name}] = value
		}
	}
	var found []check.Candidate
	for in, value := range inputs {
		claim := withUsers(env, visit.Claim, "", "", viewer.Name)
		claim.Input = in
		more, err := check.FirstShown(ctx, env, tamperingID, tamperingKind, claim, []string{value})
		if found = append(found, more...); err != nil {
			return found, err
		}
	}
	return found, nil
}

// tryTampering takes the raised value as the technique.
func tryTampering(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
	if !slices.Contains(slices.Collect(maps.Values(raised)), claim.Technique) {
		return check.Attempt{}, claim.UnknownTechnique()
	}
	viewer := claim.Details[viewerDetail]
	probe, err := fetchAs(ctx, env, viewer, claim.Template.Set(claim.Input, claim.Technique))
	if err != nil {
		return check.Attempt{}, err
	}
	if probe.isDenied() {
		return notShown(ctx, env, claim, probe)
	}
	if len(probe.content) == 0 || refusal.MatchString(probe.Reply.Text()) {
		return check.Attempt{Probe: probe.Exchange}, nil
	}
	plain, err := fetchAs(ctx, env, viewer, claim.Template)
	if err != nil || !plain.isDenied() {
		return inconclusive(probe, "The user is let in without the claim too."), err
	}
	// A rule that matches the whole address is passed by any parameter.
	if claim.Input.In == endpoint.Query {
		other, err := fetchAs(ctx, env, viewer, claim.Template.Set(endpoint.Input{In: endpoint.Query, Name: env.Marker}, claim.Technique))
		if err != nil || !other.isDenied() {
			return suspect(probe, "The user is let in with a made-up parameter too, so the refusal is passed, but not by claiming a role."), err
		}
	}
	return check.Attempt{
		Shown: true, Probe: probe.Exchange, Control: &plain.Exchange,
		Evidence: fmt.Sprintf("Status %d with %s=%s, and %d without.", probe.Reply.Status, claim.Input.Name, claim.Technique, plain.Reply.Status),
		Detail:   fmt.Sprintf("The user %q is refused, but is served after setting it to %s.", viewer, claim.Technique) + asViewer,
	}, nil
}

func raisedValues() map[string]string {
	values := map[string]string{"0": "1"}
	for _, pair := range lexicon.MustList("checks", "raised_role").Entries() {
		low, high, _ := strings.Cut(pair, "=")
		values[low] = high
	}
	return values
}
