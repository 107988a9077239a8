package authorization

import (
	"context"
	"fmt"
	"slices"

	"assay/internal/scanner/check"
	"assay/internal/scanner/check/owned"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/lexicon"
	"assay/internal/scanner/page/jsonscan"
	"assay/internal/scanner/records"
)

const (
	// atCreation sets a guarded member of a new record, and forOther makes a new record another user's. An edit's technique is its verb.
	atCreation = "create"
	forOther   = "owner"

	// deletionDetail is set in a claim whose last related request deletes the record.
	deletionDetail = "deletion"

	readsBack = "it only stores the value: then read the record back"
)

var (
	// guardedName is that of a flag which a record's author should not be the one to set.
	guardedName = lexicon.MustPattern("checks", "guarded_member")
	ownerName   = lexicon.MustPattern("checks", "owner_name")
	creatorName = lexicon.MustPattern("checks", "creator_name")
)

var recordAssignmentKind = check.Kind{Name: "mass-assignment-record", Version: 1, Costly: true, Exclusive: true, Try: tryRecordAssignment}

// grantingValue gives the JSON value that turns on a guarded flag which is off, or "".
func grantingValue(m jsonscan.Member) string {
	switch {
	case m.Raw == "false" && guardedName.MatchString(m.Name):
		return "true"
	case m.Raw == "0" && guardedName.MatchString(m.Name):
		return "1"
	}
	return ""
}

// searchRecordAssignments tries one member of each kind, since each try at creation costs a record.
func searchRecordAssignments(ctx context.Context, env check.Env, creator endpoint.Template) (found []check.Candidate, failure error) {
	env, _ = env.As(creator.As)
	if !IsUnprivileged(env.User) {
		return nil, check.Skipped("An administrator may set any member of a record: scan as an ordinary user.")
	}
	acts, err := owned.Claims(ctx, env, creator, records.Read, records.Edit, records.Delete)
	if err != nil {
		return nil, err
	}
	base := check.Claim{Template: creator, Related: []endpoint.Template{creator}, Marker: env.Marker}
	if len(acts) > 0 && acts[0].Technique == string(records.Read) {
		base.Related = append(base.Related, acts[0].Template)
	}
	r, control, _, err := readOwn(ctx, env, base, owned.Lend)
	if err != nil {
		return nil, err
	}
	meant, err := tickable(ctx, r)
	if err != nil {
		return nil, err
	}
	var claims []check.Claim
	propose := func(claim check.Claim, technique string, fits func(jsonscan.Member) bool) {
		if m, has := control.Find(func(m jsonscan.Member) bool {
			return fits(m) && !offers(claim.Template, m.Name) && !offers(creator, m.Name)
		}); has {
			claim.Technique, claim.Input = technique, memberInput(claim.Template, m.Name)
			claims = append(claims, claim)
		}
	}
	canRise := func(m jsonscan.Member) bool { return grantingValue(m) != "" && !slices.Contains(meant, m.Name) }
	mayRise := control.Has(func(m jsonscan.Member) bool { return canRise(m) && !offers(creator, m.Name) })
	// A request that is described may yet be refused, so a plain record is deleted first.
	deletion, deletes := check.Find(acts, func(c check.Claim) bool { return c.Technique == string(records.Delete) })
	deletes = deletes && mayRise && deleteOwn(ctx, env, r, creator, deletion.Template)
	withDeletion := func(claim check.Claim) check.Claim {
		if deletes {
			claim.Related, claim.Details = append(slices.Clip(claim.Related), deletion.Template), map[string]string{deletionDetail: "last"}
		}
		return claim
	}
	for _, act := range acts {
		if act.Technique == string(records.Edit) && takesMembers(act.Template) {
			propose(withDeletion(act), act.Technique, canRise)
		}
	}
	if deletes {
		propose(withDeletion(base), atCreation, canRise)
	} else if mayRise {
		failure = noDeletion
	}
	if other, has := check.Find(unprivilegedUsers(env), func(u check.User) bool { return u.Name != env.User.Name }); has {
		// Beside its creator, a record's user may be whom it is assigned to.
		name := ownerName
		if control.Has(func(m jsonscan.Member) bool { return creatorName.MatchString(m.Name) }) {
			name = creatorName
		}
		propose(withUsers(env, base, "", env.User.Name, other.Name), forOther,
			func(m jsonscan.Member) bool { return name.MatchString(m.Name) && m.Raw != "null" })
	}
	for _, claim := range claims {
		more, err := check.FirstShown(ctx, env, assignmentID, recordAssignmentKind, claim, []string{claim.Technique})
		if found, failure = append(found, more...), check.Gravest(failure, err); check.IsFatal(ctx, err) {
			return found, err
		}
	}
	return found, failure
}

type makeRecord = func(context.Context, check.Env, endpoint.Template) (*records.Record, error)

// readOwn makes a record by the claim's first related request, and reads it by the second, or else in its list.
func readOwn(ctx context.Context, env check.Env, claim check.Claim,
	obtain makeRecord) (*records.Record, *jsonscan.Object, check.Exchange, error) {
	r, err := obtain(ctx, env, claim.Related[0])
	if err == nil && len(claim.Related) > 1 {
		if _, err = owned.ActOn(ctx, env, r, claim.Related[0], claim.Related[1], records.Read); check.IsSkipped(err) {
			err = nil
		}
	}
	if err != nil {
		return nil, nil, check.Exchange{}, err
	}
	object, shown, err := objectOf(ctx, r)
	if err == nil && object == nil {
		err = check.Skipped("A record of the scan's own could not be read back as JSON or in an editor. Test it by hand.")
	}
	return r, object, shown, err
}

func tryRecordAssignment(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
	if len(claim.Related) == 0 || !slices.Contains([]string{atCreation, forOther, string(records.Edit)}, claim.Technique) {
		return check.Attempt{}, claim.UnknownTechnique()
	}
	var act records.Act
	var deletion endpoint.Template
	if last := len(claim.Related) - 1; claim.Details[deletionDetail] != "" && last > 0 {
		claim.Related, deletion = claim.Related[:last], claim.Related[last]
	}
	switch {
	case claim.Technique == atCreation && deletion.URL == "":
		return check.Attempt{}, noDeletion
	case claim.Technique == string(records.Edit):
		var err error
		if _, act, err = owned.Open(ctx, env, claim); err != nil {
			return check.Attempt{}, err
		}
	}
	r, object, control, err := readOwn(ctx, env, claim, owned.Lend)
	if err != nil {
		return check.Attempt{}, err
	}
	name := memberSetBy(claim.Input.Name)
	was, _ := object.Get(name)
	var a assignment
	value := grantingValue(was)
	switch {
	case claim.Technique == forOther && was.Name != "":
		a.probe, value, a.now, err = assignOwner(ctx, env, claim, was)
	case value == "":
		err = check.Skipped("The record no longer shows the member as it did. Test it by hand.")
	case claim.Technique == atCreation:
		a, err = assignAtCreation(ctx, env, claim, deletion, was)
	default:
		a, err = assignByEdit(ctx, env, claim, r, act, deletion, was)
	}
	if err == nil && a.now != value && a.remains {
		err = a.explain(check.Skipped("The record no longer showed the member after it was sent."))
	}
	if err != nil || a.now != value {
		return check.Attempt{Probe: a.probe, Fixed: true}, err
	}
	attempt := check.Attempt{
		Shown: true, Probe: a.probe, Control: &control, Variant: "record", CurlLimit: readsBack,
		Evidence: fmt.Sprintf("%s is %s by default, and became %s.", name, was.Raw, a.now),
		Detail:   "A record of the scan's own showed the value when it was read back. The control is one that was sent without it.",
	}
	if a.remains {
		attempt.Detail += " " + stillSet
	}
	if claim.Technique == forOther {
		attempt.Variant, attempt.Evidence = "owner", fmt.Sprintf("The new record showed as one of %s.", claim.Details[viewerDetail])
	}
	return attempt, nil
}
