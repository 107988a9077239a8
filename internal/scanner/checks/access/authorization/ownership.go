package authorization

import (
	"context"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"assay/internal/scanner/check"
	"assay/internal/scanner/check/owned"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/lexicon"
	"assay/internal/scanner/page/jsonscan"
	"assay/internal/scanner/records"
)

// maxFeeds bounds the pages on which a record is looked for, besides its lists.
const maxFeeds = 25

var (
	// authoredKind is what a user says in their own name, which others read and do not write.
	authoredKind = lexicon.MustPattern("checks", "authored_record")
	authorName   = lexicon.MustPattern("checks", "author_member")
	privateName  = lexicon.MustPattern("checks", "private_member")
)

// whyOwnersAlone gives a sentence that says how the application itself keeps the act to the record's owner.
// It gives "" for a record that users may share by design.
func (t trial) whyOwnersAlone(ctx context.Context) (string, error) {
	own, _, err := t.record.ReadBack(ctx)
	if err != nil || own == nil {
		return "", err
	}
	var listed string
	for _, list := range t.record.Lists {
		shown, err := t.viewer.SendProbe(ctx, check.Page(list))
		if err != nil || shown.Reply.Status >= http.StatusInternalServerError {
			return "", err
		} else if t.record.ShownIn(shown.Reply) {
			listed += shown.Reply.Text()
		}
	}
	object, route := t.record.ObjectIn(own), t.claim.Template.Route
	hasAuthor := object != nil && namesAuthor(object)
	isHidden := listed == "" && (len(t.record.Lists) > 0 || hasAuthor && (personalKind.MatchString(route) || privateKind.MatchString(route)))
	if isHidden {
		// A list of one's own posts or tasks does not make them private.
		shown, err := isShownElsewhere(ctx, t.viewer, t.claim.Template, t.record.Mark)
		if isHidden = !shown; err != nil || shown && t.act.Verb == records.Read {
			return "", err
		}
	}
	isWithheld := func(m jsonscan.Member) bool {
		return privateName.MatchString(m.Name) && strings.Contains(m.Text, t.record.Mark) && !strings.Contains(listed, m.Text)
	}
	switch {
	case isHidden && len(t.record.Lists) > 0:
		return "The application lists it to its owner and not to that user.", nil
	case isHidden:
		return "It is of a personal kind, and names its owner.", nil
	case t.act.Verb == records.Read && hasAuthor && object.Has(isWithheld):
		return "It names its owner, and has a field that is named as private and that its list leaves out.", nil
	case t.act.Verb == records.Read:
		return "", nil
	case hasAuthor && authoredKind.MatchString(t.claim.Related[0].Route):
		return "It is a contribution that names its author.", nil
	}
	return t.whyNotToChange(ctx)
}

// whyNotToChange looks for what else the application withholds from the viewer.
func (t trial) whyNotToChange(ctx context.Context) (string, error) {
	shown, err := t.viewer.SendProbe(ctx, check.Page(t.record.Page))
	switch {
	case err != nil || shown.Reply.Status >= http.StatusInternalServerError:
		return "", err
	case !t.record.ShownIn(shown.Reply):
		return "The application does not let that user read it.", nil
	case t.claim.Related[0].Control.Form && len(t.record.Lists) > 0:
		offered, err := t.record.Offered(ctx, owned.User(t.viewer))
		if err != nil || slices.ContainsFunc(offered, func(a records.Act) bool { return a.Verb == t.act.Verb }) {
			return "", err
		}
		return "The application offers that to its owner and not to that user.", nil
	case len(t.claim.Related) < 2:
		return "", nil
	}
	// All may edit what only its owner may delete, as in a wiki, but hardly the reverse.
	edit, err := owned.ActOn(ctx, t.owner, t.record, t.claim.Related[0], t.claim.Related[1], records.Edit)
	if err != nil {
		return "", err
	}
	tried, err := owned.Perform(ctx, t.record, edit, owned.As(t.viewer, t.record))
	if err != nil || tried.Took || !viewOf(tried.Exchange).isDenied() {
		return "", err
	}
	return "The application does not let that user edit it.", nil
}

// namesAuthor reports whether a record says whose it is.
func namesAuthor(record *jsonscan.Object) bool {
	return record.Has(func(m jsonscan.Member) bool { return authorName.MatchString(m.Name) && m.Raw != "null" }) ||
		slices.ContainsFunc(record.Holds, authorName.MatchString)
}

// isShownElsewhere reports whether a common page shows the environment's user a text. Only a search knows such pages.
func isShownElsewhere(ctx context.Context, env check.Env, own endpoint.Template, text string) (bool, error) {
	if env.Surface == nil {
		return false, nil
	}
	asked := map[string]bool{}
	for _, r := range env.Surface.Routes {
		if len(asked) == maxFeeds || asked[r.Route] || !check.IsPlainGet(r) || r.Baseline.Status != http.StatusOK ||
			!isCommonPage(r.Template, own) || adminPath.MatchString(r.Route) || env.User.Gate.Refusal(r.Request()) != nil {
			continue
		}
		asked[r.Route] = true
		shown, err := env.SendProbe(ctx, withoutCookies(r.Template))
		if check.IsFatal(ctx, err) {
			return false, err
		} else if err == nil && strings.Contains(shown.Reply.Text(), text) {
			return true, nil
		}
	}
	return false, nil
}

// isCommonPage reports whether a page names no record, or lists what belongs to one that is neither a user nor own's, such as a project.
func isCommonPage(page, own endpoint.Template) bool {
	segments, ownSegments := strings.Split(page.Route, "/"), strings.Split(own.Route, "/")
	return !slices.ContainsFunc(recordInputs(page), func(in endpoint.Input) bool {
		at, err := strconv.Atoi(in.Name)
		if in.In != endpoint.Path || err != nil || at == 0 || at == len(segments)-1 {
			return true
		}
		kind := strings.TrimSuffix(segments[at-1], "s")
		return authorName.MatchString(kind) || lexicon.ReadName(kind).Has(lexicon.Account) || slices.Contains(ownSegments, segments[at-1])
	})
}
