package csrf

import (
	"context"
	"net/http"
	"slices"

	"assay/internal/scanner/check"
	"assay/internal/scanner/check/owned"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/records"
)

var ownRecordKind = check.Kind{Name: "csrf-own-record", Version: 1, Costly: true, Exclusive: true, Try: tryOwnRecord}

// creators leaves out the forms of a session that no other site can ride, even by a link.
func creators(env check.Env) []string {
	return slices.DeleteFunc(owned.Parts(env, false), func(part string) bool {
		creator := owned.Creator(env, part)
		as, _ := env.As(creator.As)
		return exposureOf(as.User, check.Page(creator.URL)) == protected
	})
}

// searchOwnRecord forges the edits and deletions that the write policy holds for any record but the scan's own.
func searchOwnRecord(ctx context.Context, env check.Env, part string) (found []check.Candidate, failure error) {
	creator := owned.Creator(env, part)
	env, _ = env.As(creator.As)
	claims, failure := owned.Claims(ctx, env, creator, records.Edit, records.Delete)
	for _, claim := range claims {
		if !canForge(claim.Template) || exposureOf(env.User, claim.Template) == protected {
			continue
		}
		// As with any form, the flaw is the request's and not one input's.
		claim.Input = endpoint.Input{}
		more, err := check.FirstShown(ctx, env, id, ownRecordKind, claim, []string{claim.Technique})
		if found, failure = append(found, more...), check.Gravest(failure, err); check.IsFatal(ctx, err) {
			return found, err
		}
	}
	return found, failure
}

// canForge reports whether another site can have a browser use the method without asking first.
func canForge(t endpoint.Template) bool {
	return t.Method == http.MethodGet || t.Method == http.MethodPost
}

func tryOwnRecord(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
	if verb := records.Verb(claim.Technique); verb != records.Edit && verb != records.Delete || !canForge(claim.Template) {
		return check.Attempt{}, claim.UnknownTechnique()
	}
	record, act, err := owned.Open(ctx, env, claim)
	if err != nil {
		return check.Attempt{}, err
	}
	// The control goes first, since a record can be deleted only once.
	control, err := owned.Perform(ctx, record, act, forger(env, record, true))
	if err != nil || control.Took {
		return check.Attempt{}, check.Gravest(err, check.Skipped("A stranger can send the request too, so forging it gains nothing."))
	}
	probe, err := owned.Perform(ctx, record, act, forger(env, record, false))
	if err != nil {
		return check.Attempt{}, err
	}
	switch exposure := exposureOf(env.User, endpoint.Template{Method: probe.Request.Method, URL: probe.Request.URL}); {
	case exposure == protected, !probe.Took && env.Surface != nil:
		return check.Attempt{Probe: probe.Exchange, Fixed: true}, nil
	case !probe.Took:
		own, err := owned.Perform(ctx, record, act, owned.As(env, record))
		if err == nil && (!own.Took || probe.Reply.Status >= http.StatusInternalServerError) {
			err = check.Skipped("The request did nothing when it was not forged either, or met a server error. Test it by hand.")
		}
		return check.Attempt{Probe: probe.Exchange, Fixed: true}, err
	case exposure == unknown:
		return check.Attempt{Probe: probe.Exchange, Suspect: true, Doubt: "A forged request took effect" + unseenCookie}, nil
	default:
		attempt := check.Attempt{
			Shown: true, Probe: probe.Exchange, Control: &control.Exchange,
			Evidence: "The scan's record was then changed, or gone, at " + check.Page(record.Page).Path() + ".",
			Detail: "A request from another origin, with no token, was enough to " + claim.Technique + " a record that the scan had created. " +
				"The control, the same without the session, did nothing.",
			CurlLimit: "it needs the id of one of the user's records, and only sends the forged request: then read the record back",
		}
		if exposure == noSameSite {
			attempt.Variant = "unmarked"
		}
		return attempt, nil
	}
}

func forger(env check.Env, record *records.Record, anonymous bool) owned.Send {
	return func(ctx context.Context, act records.Act, text string) (check.Exchange, error) {
		// An id may look like a token. Another site is taken to know it, as it may for any record that its victim shares.
		id := act.Value(act.ID)
		act.Template = forge(act.Template, "https://"+check.OffSiteHost(env.Marker), record.Mark).Set(act.ID, id)
		request := act.Request(text)
		if request.Anonymous, request.Forged = anonymous, true; request.Method == http.MethodGet {
			request.Header.Del("Content-Type")
			request.Header.Del("Origin")
		}
		return env.Send(ctx, request)
	}
}
