package authorization

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"assay/internal/scanner/check"
	"assay/internal/scanner/check/owned"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/page/jsonscan"
	"assay/internal/scanner/records"
)

const serverError check.Skipped = "The added member met a server error. Test it by hand."

// createWith creates a record with one more member. The record is nil if the application refuses that.
func createWith(ctx context.Context, env check.Env, creator endpoint.Template,
	in endpoint.Input, value string) (*records.Record, check.Exchange, error) {
	r, err := env.Records.Create(ctx, owned.User(env), withMember(creator, in, value))
	if r == nil || r.Reply == nil {
		return nil, check.Exchange{}, err
	}
	probe := check.Exchange{Request: r.Creation.Request(), Reply: r.Reply}
	switch {
	case r.Reply.Status >= http.StatusInternalServerError && r.FindAfterError(ctx):
		return r, probe, nil
	case r.Reply.Status >= http.StatusInternalServerError:
		return nil, probe, serverError
	case errors.Is(err, records.ErrNotCreated):
		return nil, probe, nil
	}
	return r, probe, err
}

// assignAtCreation sends a new record with the claim's member. The value may publish the record, so one that takes it is deleted at once.
func assignAtCreation(ctx context.Context, env check.Env, claim check.Claim, deletion endpoint.Template,
	was jsonscan.Member) (a assignment, err error) {
	if err := ctx.Err(); err != nil {
		return a, err
	}
	env.Sender = &undoSender{Sender: env.Sender}
	// A record that is not found again cannot be deleted.
	creating, cancel := unstoppable(ctx)
	defer cancel()
	var r *records.Record
	if r, a.probe, err = createWith(creating, env, claim.Related[0], claim.Input, grantingValue(was)); r == nil {
		return a, err
	}
	if err == nil {
		made := func(context.Context, check.Env, endpoint.Template) (*records.Record, error) { return r, nil }
		var object *jsonscan.Object
		if _, object, _, err = readOwn(creating, env, claim, made); err == nil {
			m, _ := object.Get(was.Name)
			a.now = m.Raw
		}
	}
	if a.now != was.Raw {
		a.remains = !deleteOwn(ctx, env, r, claim.Related[0], deletion)
	}
	return a, a.explain(err)
}

// deleteOwn reports whether the record is gone.
func deleteOwn(ctx context.Context, env check.Env, r *records.Record, creator, deletion endpoint.Template) bool {
	ctx, cancel := unstoppable(ctx)
	defer cancel()
	act, err := owned.ActOn(ctx, env, r, creator, deletion, records.Delete)
	if err != nil {
		return false
	}
	result, err := owned.Perform(ctx, r, act, owned.As(env, r))
	return err == nil && result.Took
}

// assignByEdit sends an edit with the member, and puts the value back at once. Failing that it deletes the record, if it has a deletion.
func assignByEdit(ctx context.Context, env check.Env, claim check.Claim, r *records.Record, act records.Act, deletion endpoint.Template,
	was jsonscan.Member) (a assignment, err error) {
	edit := func(ctx context.Context, value string) (owned.Result, string, error) {
		with := act
		if value != "" {
			with.Template = withMember(act.Template, claim.Input, value)
		}
		result, err := owned.Perform(ctx, r, with, owned.As(env, r))
		if err != nil {
			return result, "", err
		}
		object, _, err := objectOf(ctx, r)
		if object == nil {
			return result, "", err
		}
		m, _ := object.Get(was.Name)
		return result, m.Raw, nil
	}
	// An edit may set the member by itself.
	plain, now, err := edit(ctx, "")
	if err == nil && (!plain.Took || now != was.Raw) {
		err = check.Skipped("An ordinary edit of the scan's record did not work as expected. Test it by hand.")
	}
	if err != nil {
		return a, err
	}
	sender := &undoSender{Sender: env.Sender}
	env.Sender = sender
	probe, now, err := edit(ctx, grantingValue(was))
	a = assignment{probe: probe.Exchange, now: now, remains: sender.wrote && now != was.Raw}
	if err == nil && now == was.Raw && probe.Reply.Status >= http.StatusInternalServerError {
		err = serverError
	}
	undoing, cancel := unstoppable(ctx)
	defer cancel()
	// To some forms a checkbox is off only when it is left out.
	for _, value := range []string{was.Raw, ""} {
		if a.remains {
			_, restored, failure := edit(undoing, value)
			a.remains = failure != nil || restored != was.Raw
		}
	}
	if a.remains {
		r.Retire()
		a.remains = deletion.URL == "" || !deleteOwn(ctx, env, r, claim.Related[0], deletion)
	}
	return a, a.explain(err)
}

// assignOwner names the viewer as a new record's owner, by the value that the viewer's own records have. It reads the record as the viewer.
func assignOwner(ctx context.Context, env check.Env, claim check.Claim,
	own jsonscan.Member) (_ check.Exchange, value, now string, _ error) {
	other, known := env.As(claim.Details[viewerDetail])
	if !known {
		return check.Exchange{}, "", "", check.Skipped("The proof needs its second user. Give them in identities, and test again.")
	}
	list := check.Page(strings.SplitN(claim.Related[0].URL, "?", 2)[0])
	value, err := ownerValue(ctx, other, claim, list, own)
	if err != nil {
		return check.Exchange{}, "", "", err
	}
	r, probe, err := createWith(ctx, env, claim.Related[0], claim.Input, value)
	if r == nil || err != nil {
		return probe, value, "", err
	}
	shown, err := other.SendProbe(ctx, list)
	if err != nil || r.ObjectIn(shown.Reply) == nil {
		return probe, value, "", err
	}
	m, _ := r.ObjectIn(shown.Reply).Get(own.Name)
	return probe, value, m.Raw, nil
}

// ownerValue finds how records name the environment's user.
// A search takes that from one that the crawl made, if the scan has no third user.
func ownerValue(ctx context.Context, env check.Env, claim check.Claim, list endpoint.Template, others jsonscan.Member) (string, error) {
	isOwner := func(m jsonscan.Member) bool { return m.Name == others.Name && m.Raw != others.Raw && m.Raw != "null" }
	isMarked := func(m jsonscan.Member) bool { return strings.Contains(m.Text, env.Marker) }
	shown, err := env.SendProbe(ctx, list)
	if err != nil {
		return "", err
	}
	objects := slices.DeleteFunc(shown.Reply.Objects(), func(o *jsonscan.Object) bool { return !o.Has(isMarked) || !o.Has(isOwner) })
	if len(objects) == 0 || len(loggedInUsers(env)) > 2 {
		_, object, _, err := readOwn(ctx, env, claim, owned.Lend)
		if err != nil {
			return "", err
		}
		objects = []*jsonscan.Object{object}
	}
	m, differs := objects[0].Find(isOwner)
	if !differs {
		return "", check.Skipped("Two users' records name the same owner. Test it by hand.")
	}
	return m.Raw, nil
}
