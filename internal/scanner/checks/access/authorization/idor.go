package authorization

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"assay/internal/scanner/check"
	"assay/internal/scanner/check/owned"
	"assay/internal/scanner/crawl"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/endpoint/pathshape"
	"assay/internal/scanner/lexicon"
	"assay/internal/scanner/records"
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
		Endpoint: searchRecords, Kinds: []check.Kind{idorKind, readKind}, Last: true, InTurn: true,
		Parts: func(env check.Env) []string { return owned.Parts(env, false) }, Part: searchOwn(idorID, readKind, records.Read),
	}
}

var idorKind = check.Kind{Name: idorID, Version: 1, Costly: true,
	Try: func(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
		switch {
		case claim.Technique == swapped && len(claim.Related) == 1:
			return trySwapped(ctx, env, claim)
		case claim.Technique == unlisted:
			return tryUnlisted(ctx, env, claim)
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
		if owned.IsAct(env, visit.Claim.Template) {
			return nil, nil
		}
		return nil, check.Skipped("A request that may write is sent only for a record that the scan created. Test it by hand.")
	case access == nil || access.Public:
		return nil, nil
	}
	found, err := compareRecords(ctx, env, visit, inputs)
	if len(found) > 0 && !found[0].Suspected || err != nil && !check.IsSkipped(err) {
		return found, err
	}
	if listed, listErr := searchUnlisted(ctx, env, visit); len(listed) > 0 || len(found) == 0 && !check.IsSkipped(listErr) {
		return listed, listErr
	}
	return found, err
}

// compareRecords goes by the records to which each user was led, and then by the owner that a record names.
func compareRecords(ctx context.Context, env check.Env, visit *check.Visit, inputs []endpoint.Input) ([]check.Candidate, error) {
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
