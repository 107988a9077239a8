package authorization

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check"
	"assay/internal/scanner/page/diff"
)

func trySwapped(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
	ownerName, viewerName := claim.Details[ownerDetail], claim.Details[viewerDetail]
	record, err := ownContent(ctx, env, ownerName, claim.Template)
	if err != nil {
		return check.Attempt{}, err
	}
	f := fetcher{env: env}
	probe := f.as(ctx, viewerName, claim.Template)
	own := f.as(ctx, viewerName, claim.Related[0])
	anonymous := f.as(ctx, spec.Anonymous, claim.Template)
	if f.err != nil {
		return check.Attempt{}, f.err
	}
	secret, id := record.content.Minus(own.content).Minus(anonymous.content), claim.Value()
	for fragment := range secret {
		// A page that only repeats the id that it was asked for shows no record.
		withOwnID := strings.ReplaceAll(fragment.Text, id, claim.Related[0].Value(claim.Input))
		if _, echo := own.content[diff.Fragment{Text: withOwnID, Repeat: fragment.Repeat}]; echo {
			delete(secret, fragment)
		}
	}
	owner, _ := env.As(ownerName)
	isPersonal := personalKind.MatchString(claim.Template.Route+" "+claim.Input.Name) ||
		(privateKind.MatchString(claim.Template.Route) && ownerMember.Match(record.Reply.Body)) || mentions(secret, owner.User)
	switch {
	case len(own.content) == 0 || len(secret) == 0:
		return inconclusive(probe, "The two users' own records could not be told apart."), nil
	case !probe.shows(secret):
		return notShown(ctx, env, claim, probe)
	case !isPersonal:
		return suspect(probe, "One user can read a record that only another was led to, but nothing shows that it is personal."), nil
	}
	return check.Attempt{
		Shown: true, Probe: probe.Exchange, Control: &anonymous.Exchange, CurlLimit: twoUsers,
		Evidence: fmt.Sprintf("%s got %d of the %d parts of the reply that are particular to the record of %s.",
			viewerName, len(secret.Intersect(probe.content)), len(secret), ownerName),
		Detail: fmt.Sprintf("The user %q asked for the record that the site shows to %q, and got it. That user's own is at another id, "+
			"and a stranger, who sent the control, does not get it.", viewerName, ownerName),
	}, nil
}

func tryForeign(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
	viewerName := claim.Details[viewerDetail]
	probe, err := fetchAs(ctx, env, viewerName, claim.Template)
	if err != nil {
		return check.Attempt{}, err
	}
	if probe.isDenied() {
		return notShown(ctx, env, claim, probe)
	}
	viewer, _ := env.As(viewerName)
	ids, owners := ownIDs(viewer.User), ownerMember.FindAllStringSubmatch(probe.Reply.Text(), -1)
	// Only ids of one form can be compared.
	alike := len(owners) > 0 && owners[0][1] != "null" &&
		slices.ContainsFunc(ids, func(id string) bool { return digits.MatchString(id) == digits.MatchString(owners[0][1]) })
	if !alike || slices.ContainsFunc(owners, func(m []string) bool { return slices.Contains(ids, m[1]) }) {
		return inconclusive(probe, "The record could not be shown to be another user's."), nil
	}
	anonymous, err := fetchAs(ctx, env, spec.Anonymous, claim.Template)
	if err != nil || len(anonymous.content) > 0 {
		return inconclusive(probe, "A stranger gets the record too, so it may be public."), err
	}
	// A token may name its user otherwise than records do. But of two users who get the record, one cannot be its owner.
	others := slices.DeleteFunc(unprivilegedUsers(env), func(u check.User) bool { return u.Name == viewerName })
	if len(others) == 0 {
		return suspect(probe, "The record's owner seems to be another user. A second ordinary user is needed to prove that."), nil
	}
	second, err := fetchAs(ctx, env, others[0].Name, claim.Template)
	if err != nil || !strings.Contains(second.Reply.Text(), owners[0][0]) {
		return inconclusive(probe, "Only one user gets the record, so it may be that user's own."), err
	}
	return check.Attempt{
		Shown: true, Probe: probe.Exchange, Control: &anonymous.Exchange, Evidence: owners[0][0], Excerpt: check.EvidenceOnly,
		Detail: fmt.Sprintf("A second user gets the same record, and a stranger, who sent the control, is refused. "+
			"Its owner's id is not the one in the token of %q.", viewerName) + asViewer,
	}, nil
}
