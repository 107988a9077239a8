package authorization

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/lexicon"
	"assay/internal/scanner/page/jsonscan"
)

// unlisted asks for a record that its collection lists to one user, as a user to whom it lists only others.
const unlisted = "unlisted"

// searchUnlisted tries each id in the path of a JSON route, since a record's parent may be what is private.
func searchUnlisted(ctx context.Context, env check.Env, visit *check.Visit) ([]check.Candidate, error) {
	viewer, hasViewer := check.Find(unprivilegedUsers(env), func(u check.User) bool { return u.Name != env.User.Name })
	var failure error = check.Skipped("No collection lists the route's record to one user alone. " + ownRecords)
	// An administrator's list is longer than others, whoever may read its records.
	if !hasViewer || !IsUnprivileged(env.User) || len(visit.Reply.Objects()) == 0 {
		return nil, failure
	}
	claim := withUsers(env, visit.Claim, "", env.User.Name, viewer.Name)
	for _, claim.Input = range endpoint.PathInputs(claim.Template.Route) {
		found, err := check.FirstShown(ctx, env, idorID, idorKind.SkippedInDoubt(ownRecords), claim, []string{unlisted})
		if !check.IsSkipped(err) {
			return found, err
		}
	}
	return nil, failure
}

func tryUnlisted(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
	ownerName, viewerName := claim.Details[ownerDetail], claim.Details[viewerDetail]
	position, err := strconv.Atoi(claim.Input.Name)
	segments := strings.Split(claim.Template.Path(), "/")
	if err != nil || position < 1 || position >= len(segments) {
		return check.Attempt{}, claim.UnknownTechnique()
	}
	collection := check.Page(claim.Template.Origin() + strings.Join(segments[:position], "/"))
	if strings.HasSuffix(claim.Template.Path(), "/") {
		collection = check.Page(collection.URL + "/")
	}
	if collection.Header = claim.Template.Header; env.User.Gate.Refusal(collection.Request()) != nil {
		return check.Attempt{}, check.Skipped("The record's collection may not be read. Keep it in scope.")
	}
	f := fetcher{env: env}
	owners, viewers := f.as(ctx, ownerName, collection), f.as(ctx, viewerName, collection)
	if f.err != nil {
		return check.Attempt{}, f.err
	}
	entry := entryWith(owners, claim.Value())
	// A record of the scan's is gone by the next replay, and has a proof of its own.
	if entry == nil || entry.Has(func(m jsonscan.Member) bool { return strings.Contains(m.Text, claim.Marker) }) ||
		viewers.Reply.Status != http.StatusOK || viewers.isDenied() || sharesEntry(owners, viewers) {
		return inconclusive(owners, "The collection does not list the record to one user alone."), nil
	}
	record, probe := f.as(ctx, ownerName, claim.Template), f.as(ctx, viewerName, claim.Template)
	anonymous := f.as(ctx, spec.Anonymous, claim.Template)
	missing := f.as(ctx, viewerName, claim.Template.Set(claim.Input, env.FreshMarker()))
	if f.err != nil {
		return check.Attempt{}, f.err
	}
	secret := record.content.Minus(anonymous.content).Minus(missing.content)
	switch {
	case len(secret) == 0 || !holdsRecord(record, claim.Value()):
		return inconclusive(probe, "The route shows the record's owner nothing of their own."), nil
	case !probe.shows(secret) || !holdsRecord(probe, claim.Value()):
		return notShown(ctx, env, claim, probe)
	}
	viewer, _ := env.As(viewerName)
	if shown, err := isShownElsewhere(ctx, viewer, claim.Template, mostTelling(entry, claim.Value())); shown || err != nil {
		return inconclusive(probe, "Another page shows the record to both users."), err
	}
	return check.Attempt{
		Shown: true, Probe: probe.Exchange, Control: &anonymous.Exchange, CurlLimit: twoUsers,
		Evidence: fmt.Sprintf("%s got %d of the %d parts of the reply that are particular to the record of %s.",
			viewerName, len(secret.Intersect(probe.content)), len(secret), ownerName),
		Detail: fmt.Sprintf("%s lists the record to %q and not to %q, who got it by its id. A stranger, who sent the control, does not.",
			collection.Path(), ownerName, viewerName),
	}, nil
}

// mostTelling gives a record's longest value, but for the ids of other records.
func mostTelling(entry *jsonscan.Object, id string) (longest string) {
	for _, m := range entry.Members {
		if len(m.Raw) > len(longest) && (m.Text == id || !authorName.MatchString(m.Name) && !idName.MatchString(m.Name)) {
			longest = m.Raw
		}
	}
	return longest
}

// entriesOf gives the records of a list, and not the objects in them.
func entriesOf(list view) []*jsonscan.Object {
	return slices.DeleteFunc(list.Reply.Objects(), func(o *jsonscan.Object) bool { return !o.Listed || o.Parent != nil && o.Parent.Listed })
}

func entryWith(list view, id string) *jsonscan.Object {
	entry, _ := check.Find(entriesOf(list), func(o *jsonscan.Object) bool { return hasID(o, id) })
	return entry
}

// hasID takes a number for an id only under such a name.
func hasID(o *jsonscan.Object, id string) bool {
	return o.Has(func(m jsonscan.Member) bool {
		return m.Text == id && !authorName.MatchString(m.Name) && (!digits.MatchString(id) || idName.MatchString(m.Name))
	})
}

// sharesEntry reports whether two lists have a record in common, and so may be two selections of what all can read.
func sharesEntry(a, b view) bool {
	keyOf := func(o *jsonscan.Object) string {
		if id, has := o.Find(func(m jsonscan.Member) bool { return lexicon.ReadName(m.Name).Is(lexicon.Identifier) }); has {
			return id.Text
		}
		return fmt.Sprint(o.Members)
	}
	keys := map[string]bool{}
	for _, o := range entriesOf(a) {
		keys[keyOf(o)] = true
	}
	return slices.ContainsFunc(entriesOf(b), func(o *jsonscan.Object) bool { return keys[keyOf(o)] })
}

// holdsRecord is false for an envelope around an empty list.
func holdsRecord(v view, id string) bool {
	return slices.ContainsFunc(v.Reply.Objects(), func(o *jsonscan.Object) bool { return o.Listed || hasID(o, id) && len(o.Members) > 1 })
}
