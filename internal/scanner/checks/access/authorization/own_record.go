package authorization

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"assay/internal/scanner/check"
	"assay/internal/scanner/check/owned"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/records"
)

const (
	writeID = "idor-write"

	sharedRecord check.Skipped = "Both users are shown a record of the scan's, and nothing says that it is one's alone. " +
		"If it is, test it by hand."
	createsRecord = "it needs a record of another user's: put its id in the command, and then read it back as that user"
)

// IDORWrite finds records of one user that another can change or delete. It tries only records that the scan created.
func IDORWrite() check.Check {
	return check.Check{
		ID: writeID, Class: "idor", Advice: advice, Needs: check.Needs{SecondUser: true}, AnyRequest: true, Last: true, InTurn: true,
		Parts: creators, Part: searchOwn(writeID, writeKind, records.Edit, records.Delete), Kinds: []check.Kind{writeKind},
	}
}

var (
	readKind  = check.Kind{Name: "idor-own-record", Version: 1, Costly: true, Exclusive: true, Try: tryOwn(records.Read)}
	writeKind = check.Kind{Name: writeID, Version: 1, Costly: true, Exclusive: true, Try: tryOwn(records.Edit, records.Delete)}
)

// noCreator is the one part of a scan that can create no record, so that coverage says so.
const noCreator = "none"

func creators(env check.Env) []string {
	if parts := owned.Parts(env, false); len(parts) > 0 {
		return parts
	}
	return []string{noCreator}
}

func searchOwn(id string, kind check.Kind, verbs ...records.Verb) func(context.Context, check.Env, string) ([]check.Candidate, error) {
	return func(ctx context.Context, env check.Env, part string) (found []check.Candidate, failure error) {
		if part == noCreator {
			return nil, check.Skipped("Changes are tried only on the scan's own records, and it could create none. " +
				"Name a route that creates records in allow_writes.")
		}
		creator := owned.Creator(env, part)
		env, _ = env.As(creator.As)
		viewer, hasViewer := check.Find(unprivilegedUsers(env), func(u check.User) bool { return u.Name != env.User.Name })
		if !hasViewer {
			return nil, check.Skipped("It needs a second ordinary user: give an identity with the role user.")
		}
		claims, failure := owned.Claims(ctx, env, creator, verbs...)
		edit, hasEdit := check.Find(claims, func(c check.Claim) bool { return c.Technique == string(records.Edit) })
		for _, claim := range claims {
			claim = withUsers(env, claim, claim.Technique, env.User.Name, viewer.Name)
			if hasEdit && claim.Technique == string(records.Delete) && !creator.Control.Form {
				claim.Related = append(claim.Related, edit.Template)
			}
			more, err := check.FirstShown(ctx, env, id, kind, claim, []string{claim.Technique})
			if found, failure = append(found, more...), check.Gravest(failure, err); check.IsFatal(ctx, err) {
				return found, err
			}
		}
		return found, failure
	}
}

// trial is one act of a viewer on a record that its owner has created for the scan.
type trial struct {
	owner, viewer check.Env
	claim         check.Claim
	record        *records.Record
	act           records.Act
}

func tryOwn(verbs ...records.Verb) check.TryFunc {
	return func(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
		if !slices.Contains(verbs, records.Verb(claim.Technique)) {
			return check.Attempt{}, claim.UnknownTechnique()
		}
		t, name := trial{owner: env, claim: claim}, claim.Details[viewerDetail]
		var known bool
		if t.viewer, known = env.As(name); !known || name == env.User.Name {
			return check.Attempt{}, check.Skipped("The proof needs the identity " + name + ". Give it in identities, and test again.")
		}
		var err error
		if t.record, t.act, err = owned.Open(ctx, env, claim); err != nil {
			return check.Attempt{}, err
		}
		why, err := t.whyOwnersAlone(ctx)
		switch {
		case err != nil:
			return check.Attempt{}, err
		case t.act.Verb == records.Read:
			return t.read(ctx, why)
		case why == "":
			return check.Attempt{}, sharedRecord
		}
		attempt, err := t.write(ctx, why)
		if errors.Is(err, gate.ErrNoToken) {
			err = check.Skipped("The second user got no anti-forgery token for the form. Test it by hand.")
		}
		return attempt, err
	}
}

func (t trial) read(ctx context.Context, why string) (check.Attempt, error) {
	probe, err := t.viewer.Send(ctx, t.act.Request(""))
	if err != nil {
		return check.Attempt{}, err
	} else if !t.record.ShownIn(probe.Reply) {
		return t.refused(ctx, probe)
	}
	anonymous, err := t.anonymously(ctx, t.act, "")
	switch {
	case err != nil:
		return check.Attempt{}, err
	case t.owner.Surface != nil && (why == "" || t.record.ShownIn(anonymous.Reply)):
		return check.Attempt{Probe: probe}, nil
	case why == "" || t.record.ShownIn(anonymous.Reply):
		return check.Attempt{}, sharedRecord
	}
	return check.Attempt{
		Shown: true, Probe: probe, Control: &anonymous, Evidence: t.record.Mark, Excerpt: check.EvidenceOnly, CurlLimit: createsRecord,
		Detail: fmt.Sprintf("The user %q read a record that %q had just created for the scan. %s A stranger, who sent the control, is refused.",
			t.viewer.User.Name, t.owner.User.Name, why),
	}, nil
}

func (t trial) anonymously(ctx context.Context, act records.Act, text string) (check.Exchange, error) {
	request := act.Request(text)
	request.Anonymous, request.Token = true, nil
	return t.owner.Send(ctx, request)
}

// write sends the anonymous control first, since a record can be deleted only once.
func (t trial) write(ctx context.Context, why string) (check.Attempt, error) {
	before, err := t.owner.SendProbe(ctx, check.Page(t.record.Page))
	if err != nil {
		return check.Attempt{}, err
	} else if !t.record.ShownIn(before.Reply) {
		return check.Attempt{}, check.Skipped("The scan's record could not be read back. Test it by hand.")
	}
	control, err := owned.Perform(ctx, t.record, t.act, t.anonymously)
	if err != nil {
		return check.Attempt{}, err
	}
	did, then := "changed", "Its owner then read the new text at "
	attempt := check.Attempt{Shown: true, CurlLimit: createsRecord}
	if t.act.Verb == records.Delete {
		did, then, attempt.Variant = "deleted", "Its owner then no longer found it at ", "delete"
	}
	attempt.Evidence = then + check.Page(t.record.Page).Path() + "."
	if control.Took {
		attempt.Probe, attempt.Control, attempt.Variant = control.Exchange, &before, "anonymous"
		attempt.Detail = fmt.Sprintf("A request with no login %s a record that %q had just created for the scan. %s "+
			"The control is the record as it was before.", did, t.owner.User.Name, why)
		return attempt, nil
	}
	probe, err := owned.Perform(ctx, t.record, t.act, owned.As(t.viewer, t.record))
	if err != nil {
		return check.Attempt{}, err
	} else if !probe.Took {
		return t.unchanged(ctx, probe.Exchange)
	}
	attempt.Probe, attempt.Control = probe.Exchange, &control.Exchange
	attempt.Detail = fmt.Sprintf("The user %q %s a record that %q had just created for the scan. %s "+
		"The same request from a stranger, the control, did nothing.", t.viewer.User.Name, did, t.owner.User.Name, why)
	return attempt, nil
}

// unchanged counts a request that did nothing as refused only if it works for the owner. A search spares the record that trial.
func (t trial) unchanged(ctx context.Context, probe check.Exchange) (check.Attempt, error) {
	attempt, err := t.refused(ctx, probe)
	if err != nil || t.owner.Surface != nil && t.act.Verb == records.Delete && viewOf(probe).isDenied() {
		return attempt, err
	}
	own, err := owned.Perform(ctx, t.record, t.act, owned.As(t.owner, t.record))
	if err == nil && !own.Took {
		err = check.Skipped("The request did nothing for the record's owner either. Test it by hand.")
	}
	return attempt, err
}

// refused asks for the record's page in place of the claim's request, which may write.
func (t trial) refused(ctx context.Context, probe check.Exchange) (check.Attempt, error) {
	if probe.Reply.Status >= http.StatusInternalServerError {
		return check.Attempt{}, check.Skipped("The second user's request met a server error. Test it by hand.")
	}
	claim := t.claim
	claim.Template = check.Page(t.record.Page)
	return notShown(ctx, t.owner, claim, view{Exchange: probe})
}
