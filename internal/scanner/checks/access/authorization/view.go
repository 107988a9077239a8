// Package authorization finds broken access control. It compares what users are shown:
// other users' records, an administrator's functions, and pages that anonymous visitors reach
// unasked. It goes by content, since a refusal may have any status, and keeps none of it.
package authorization

import (
	"context"
	"embed"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/auth/monitor"
	"assay/internal/scanner/check"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/page/diff"
	pagerefusal "assay/internal/scanner/page/refusal"
)

//go:embed advice
var advice embed.FS

// seenShare is the share of a page's own fragments that another user must get to have seen it.
const seenShare = 0.8

// view is one user's reply to a request.
type view struct {
	check.Exchange
	// content is empty unless the reply succeeded.
	content diff.Content
}

// fetchAs asks as the named user. It gives check.Skipped if the scan has no such user.
func fetchAs(ctx context.Context, env check.Env, user string, t endpoint.Template) (view, error) {
	request := t.Request()
	request.Probe = true
	if user == spec.Anonymous {
		request.Anonymous = true
	} else if other, known := env.As(user); known {
		env = other
	} else {
		return view{}, check.Skipped("The proof needs the identity " + user + ". Give it in identities, and test again.")
	}
	exchange, err := env.Send(ctx, request)
	if err != nil {
		return view{}, err
	}
	return viewOf(exchange), nil
}

// withoutCookies leaves out the cookies that a template took from its finder's session, such as a role.
func withoutCookies(t endpoint.Template) endpoint.Template {
	t.Header = t.Header.Clone()
	t.Header.Del("Cookie")
	return t
}

func viewOf(exchange check.Exchange) view {
	v := view{Exchange: exchange}
	status := exchange.Reply.Status
	if status >= http.StatusOK && status < http.StatusMultipleChoices && !pagerefusal.IsError(exchange.Reply) {
		v.content = textContent(exchange.Reply)
	}
	return v
}

var (
	tagName = regexp.MustCompile(`^/?(\w+)(?:\s+[\w-]+=.*|\s*/)?$`)
	letter  = regexp.MustCompile(`[\pL\d]`)
)

// textContent leaves out the markup of a page, which says little of whose it is. A field's value stays.
func textContent(reply *endpoint.Response) diff.Content {
	content := diff.ContentOf(reply)
	isHTML, isMarkup := reply.IsHTML(), map[string]bool{}
	for fragment, place := range content {
		text := fragment.Text
		if _, judged := isMarkup[text]; !judged {
			isMarkup[text] = (isHTML && isTag(text)) || !letter.MatchString(text) || strings.HasPrefix(text, "!")
		}
		if place < 0 || isMarkup[text] {
			delete(content, fragment)
		}
	}
	return content
}

func isTag(text string) bool {
	m := tagName.FindStringSubmatch(text)
	return m != nil && atom.Lookup([]byte(strings.ToLower(m[1]))) != 0 && !strings.Contains(text, "value=")
}

// shows reports whether the view holds most of secret, which must not be empty.
func (v view) shows(secret diff.Content) bool {
	return len(secret) > 0 && float64(len(secret.Intersect(v.content))) >= seenShare*float64(len(secret))
}

func (v view) isDenied() bool {
	return monitor.DemandsLogin(v.Request.URL, v.Reply) || monitor.HasLoginForm(v.Reply) || v.Reply.IsRedirect() ||
		v.Reply.Status == http.StatusOK && pagerefusal.IsError(v.Reply) ||
		slices.Contains([]int{http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound}, v.Reply.Status)
}

// onlyReads reports whether a request can be sent as any user without changing that user's data.
func onlyReads(visit *check.Visit) bool {
	t := visit.Claim.Template
	return t.Token == nil && !t.SignIn && (t.Method == http.MethodGet || strings.HasPrefix(visit.Route.Operation, "query"))
}

func loggedInUsers(env check.Env) []check.User {
	return slices.DeleteFunc(slices.Clone(env.Users), func(u check.User) bool { return u.Authentication == nil })
}

// accessRow gives the endpoint's row of the matrix, and makes it on first use. It is
// nil for an endpoint that writes, shows nothing, or is built by scripts.
func accessRow(ctx context.Context, env check.Env, visit *check.Visit) (*outcome.Access, error) {
	owner := viewOf(visit.Exchange)
	if visit.Access != nil || !onlyReads(visit) || visit.Route.Shell || len(owner.content) == 0 || env.User.Authentication == nil {
		return visit.Access, nil
	}
	t := withoutCookies(visit.Claim.Template)
	f := fetcher{env: env}
	again := f.as(ctx, env.User.Name, t)
	anonymous := f.as(ctx, spec.Anonymous, t)
	if f.err != nil {
		return nil, f.err
	}
	shown := owner.content.Intersect(again.content)
	access := &outcome.Access{Method: t.Method, Path: strings.TrimSpace(t.Route + " " + visit.Route.Operation), Public: anonymous.shows(shown)}
	if !access.Public {
		shown = shown.Minus(anonymous.content)
	}
	note := func(user string, v view) {
		result := outcome.Different
		if v.shows(shown) {
			result = outcome.Same
		} else if v.isDenied() {
			result = outcome.Denied
		}
		access.Users = append(access.Users, outcome.Reach{Name: user, Status: v.Reply.Status, Result: result})
	}
	note(env.User.Name, again)
	for _, other := range loggedInUsers(env) {
		if other.Name == env.User.Name {
			continue
		}
		v, err := fetchAs(ctx, env, other.Name, t)
		if err != nil {
			return nil, err
		}
		note(other.Name, v)
	}
	note(spec.Anonymous, anonymous)
	visit.Access = access
	return access, nil
}

func isDeniedTo(access *outcome.Access, user string) bool {
	reach, _ := check.Find(access.Users, func(r outcome.Reach) bool { return r.Name == user })
	return reach.Result == outcome.Denied
}

// ownContent gives what a user is shown at t, less what that user is shown at the start
// page and at a made-up address: the layout, and the site's way of saying not found.
func ownContent(ctx context.Context, env check.Env, user string, t endpoint.Template) (view, error) {
	f := fetcher{env: env}
	v := f.as(ctx, user, t)
	if len(v.content) > 0 {
		// What changes by itself is nobody's.
		v.content = v.content.Intersect(f.as(ctx, user, t).content)
	}
	for _, address := range []string{t.Origin() + "/", t.Origin() + "/" + env.FreshMarker()} {
		page := check.Page(address)
		if len(v.content) == 0 || env.User.Gate.Refusal(page.Request()) != nil {
			continue
		}
		if frame := f.as(ctx, user, page); f.err == nil {
			v.content = v.content.Minus(textContent(frame.Reply))
		}
	}
	return v, f.err
}

// fetcher gets several views in turn. After an error it sends nothing more.
type fetcher struct {
	env check.Env
	err error
}

func (f *fetcher) as(ctx context.Context, user string, t endpoint.Template) (v view) {
	if f.err == nil {
		v, f.err = fetchAs(ctx, f.env, user, t)
	}
	return v
}
