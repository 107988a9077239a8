package authorization

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check"
	"assay/internal/scanner/crawl"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/endpoint/pathshape"
	"assay/internal/scanner/lexicon"
	"assay/internal/scanner/page/diff"
)

const (
	idorID = "idor"
	// swapped asks for the record that one user was led to as a user who was led to another.
	swapped = "swapped"
	// foreign reads the owner's id in a record of a personal kind.
	foreign = "foreign"

	ownRecords = "Give each of two ordinary users a record of their own there."
)

var (
	personalKind = lexicon.MustPattern("checks", "personal_record")
	// privateKind is personal only when it has an owner. Posts and reviews have one too, and are for all.
	privateKind = lexicon.MustPattern("checks", "private_record")
	ownerMember = lexicon.MustPattern("checks", "owner_member")
	idName      = lexicon.MustPattern("checks", "id_parameter")
	idValue     = regexp.MustCompile(`^(?:[A-Za-z]{0,4}[-_]?\d+|[0-9a-fA-F-]{16,36})$`)
	digits      = regexp.MustCompile(`^\d+$`)
)

// IDOR finds records of one user that another can read by their id.
func IDOR() check.Check {
	return check.Check{
		ID: idorID, Class: "idor", Advice: advice, Needs: check.Needs{SecondUser: true}, AnyRequest: true,
		Endpoint: searchRecords, Kinds: []check.Kind{idorKind},
	}
}

var idorKind = check.Kind{Name: idorID, Version: 1, Costly: true,
	Try: func(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
		switch {
		case claim.Technique == swapped && len(claim.Related) == 1:
			return trySwapped(ctx, env, claim)
		case claim.Technique == foreign:
			return tryForeign(ctx, env, claim)
		default:
			return check.Attempt{}, claim.UnknownTechnique()
		}
	}}

// recordInputs gives the inputs that select a record.
func recordInputs(t endpoint.Template) []endpoint.Input {
	var inputs []endpoint.Input
	for i, shape := range strings.Split(t.Route, "/") {
		if strings.Contains(shape, pathshape.Variable) {
			inputs = append(inputs, endpoint.Input{In: endpoint.Path, Name: strconv.Itoa(i)})
		}
	}
	for _, in := range t.Parameters() {
		if idValue.MatchString(t.Value(in)) && (idName.MatchString(in.Name) || personalKind.MatchString(in.Name) || in.Name == "user") {
			inputs = append(inputs, in)
		}
	}
	return inputs
}

func searchRecords(ctx context.Context, env check.Env, visit *check.Visit) ([]check.Candidate, error) {
	access, err := accessRow(ctx, env, visit)
	inputs := recordInputs(visit.Claim.Template)
	switch {
	case err != nil:
		return nil, err
	case len(inputs) == 0:
		return nil, env.Inapplicable(func(r crawl.Route) bool { return len(recordInputs(r.Template)) > 0 },
			"No route was found that selects a record by its id. Give each user a record that a link leads to.")
	case !onlyReads(visit):
		return nil, check.Skipped("A request that may write is not sent for another user's record. Test it by hand.")
	case access == nil || access.Public:
		return nil, nil
	}
	var untested error = check.Skipped("No two users were led to different records of the route. " + ownRecords)
	viewers := unprivilegedUsers(env)
	for _, viewer := range viewers {
		for _, owner := range loggedInUsers(env) {
			if claim, differ := swap(env, visit, inputs, owner.Name, viewer.Name); differ {
				found, err := check.FirstShown(ctx, env, idorID, idorKind.SkippedInDoubt(ownRecords), claim, []string{swapped})
				if len(found) > 0 || (err != nil && !check.IsSkipped(err)) {
					return found, err
				} else if untested != nil {
					untested = err
				}
			}
		}
	}
	if len(viewers) == 0 || !personalKind.MatchString(visit.Claim.Template.Route) || visit.Reply.IsHTML() {
		return nil, untested
	}
	claim := withUsers(env, visit.Claim, foreign, "", viewers[0].Name)
	claim.Input = inputs[len(inputs)-1]
	ids := []string{claim.Value()}
	if digits.MatchString(claim.Value()) {
		// The first records of a table are seldom a test user's.
		ids = slices.Compact(append(ids, "1", "2"))
	}
	for _, id := range ids {
		claim.Template = claim.Template.Set(claim.Input, id)
		found, err := check.FirstShown(ctx, env, idorID, idorKind.SkippedInDoubt(ownRecords), claim, []string{foreign})
		if len(found) > 0 || (err != nil && !check.IsSkipped(err)) {
			return found, err
		} else if err == nil {
			untested = nil
		}
	}
	return nil, untested
}

// swap gives the claim that viewer can read owner's record. A crawl keeps the
// least address of a route, so a viewer whose own is greater was not led to the owner's.
func swap(env check.Env, visit *check.Visit, inputs []endpoint.Input, owner, viewer string) (check.Claim, bool) {
	owners, ownerSaw := seenBy(visit, owner)
	viewers, viewerSaw := seenBy(visit, viewer)
	if !ownerSaw || !viewerSaw || owners.Denied || viewers.Denied ||
		cmp.Or(cmp.Compare(len(owners.URL), len(viewers.URL)), cmp.Compare(owners.URL, viewers.URL)) >= 0 {
		return check.Claim{}, false
	}
	claim := withUsers(env, visit.Claim, swapped, owner, viewer)
	own := claim.Template
	claim.Template.URL, own.URL, own.Inputs = owners.URL, viewers.URL, nil
	claim.Related = []endpoint.Template{own}
	var differ bool
	claim.Input, differ = check.Find(inputs, func(in endpoint.Input) bool { return claim.Template.Value(in) != own.Value(in) })
	return claim, differ
}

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
