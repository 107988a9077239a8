// Package websocket finds WebSockets that give a user's data to another site or to
// a stranger. It only listens: no message is ever sent.
package websocket

import (
	"context"
	"embed"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"assay/internal/scanner/check"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate/session"
	"assay/internal/scanner/lexicon"
	"assay/internal/scanner/page/diff"
)

//go:embed advice
var advice embed.FS

const (
	originID         = "websocket-origin"
	authenticationID = "websocket-authentication"
)

// Origin finds sockets that take a user's cookies from any site's page.
func Origin() check.Check { return onSockets(originID, tryOrigin) }

// Authentication finds sockets that give personal data to a stranger.
func Authentication() check.Check { return onSockets(authenticationID, tryStranger) }

func onSockets(id string, try check.TryFunc) check.Check {
	kind := check.Kind{Name: id, Version: 1, Try: try, Costly: true}
	return check.Check{
		ID: id, Class: "websocket_security", Advice: advice, Needs: check.Needs{Login: true}, Kinds: []check.Kind{kind},
		Parts: func(env check.Env) []string { return env.Surface.Notes.Sockets },
		Part: func(ctx context.Context, env check.Env, address string) ([]check.Candidate, error) {
			claim := check.Claim{Template: check.Page("http" + strings.TrimPrefix(address, "ws")), Marker: env.Marker}
			return check.FirstShown(ctx, env, id, kind, claim, []string{"listen"})
		},
	}
}

// both listens from the site's own origin, as the user and as a stranger.
func both(ctx context.Context, env check.Env, claim check.Claim) (member, stranger check.Exchange, err error) {
	if member, err = listen(ctx, env, claim.Template.URL, check.Page(env.Target).Origin(), false); err != nil {
		return member, stranger, err
	}
	stranger, err = listen(ctx, env, claim.Template.URL, check.Page(env.Target).Origin(), true)
	return member, stranger, err
}

// said gives the fragments of an exchange's messages, without its status.
func said(exchange check.Exchange) diff.Content {
	silent := *exchange.Reply
	silent.Body = nil
	return diff.ContentOf(exchange.Reply).Minus(diff.ContentOf(&silent))
}

const silentSocket = "The socket said nothing to the signed-in user."

func tryOrigin(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
	member, stranger, err := both(ctx, env, claim)
	if err != nil || len(member.Reply.Body) == 0 {
		return check.Attempt{Probe: member, Doubt: silentSocket}, err
	}
	// A page on another site can make a browser send cookies, and nothing else.
	inHeader := func(p endpoint.Placeholder) bool { return p.Header == "Authorization" }
	if slices.ContainsFunc(member.Reply.Credentials, inHeader) || keptFromOtherSites(env) {
		return check.Attempt{Probe: member, Fixed: true}, nil
	}
	foreign, err := listen(ctx, env, claim.Template.URL, "https://"+check.OffSiteHost(env.FreshMarker()), false)
	if err != nil {
		return check.Attempt{}, err
	}
	// What changes by itself could differ for the stranger by chance.
	noise := diff.NoiseBetween(said(member), said(foreign))
	private := said(member).Intersect(said(foreign)).Minus(said(stranger)).Without(noise)
	if len(private) == 0 {
		return check.Attempt{Probe: foreign, Fixed: foreign.Reply.Status < http.StatusInternalServerError}, nil
	}
	return check.Attempt{
		Shown: true, Probe: foreign, Control: &stranger,
		Evidence: "The handshake was accepted, and the user's messages followed.",
		Detail:   "With the user's cookies and a made-up Origin, the socket sent what it sends the user and withholds from a stranger.",
	}, nil
}

var (
	mailAddress = regexp.MustCompile(`[\w.+-]+@[\w-]+\.[\w.-]+`)
	// nobodys matches a picture for dense screens, a library's version, and an address that a site publishes.
	nobodys = lexicon.MustPattern("checks", "impersonal_email")
)

func namesPerson(text string) bool {
	return slices.ContainsFunc(mailAddress.FindAllString(text, -1), func(address string) bool { return !nobodys.MatchString(address) })
}

func tryStranger(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
	member, stranger, err := both(ctx, env, claim)
	if err != nil || len(member.Reply.Body) == 0 {
		return check.Attempt{Probe: member, Doubt: silentSocket}, err
	}
	// A public feed is the same for everyone too, so the content must be of a private sort.
	for fragment := range said(member).Intersect(said(stranger)) {
		if namesPerson(fragment.Text) || env.User.Gate.Redactor().Secrets(fragment.Text) != fragment.Text {
			return check.Attempt{
				Shown: true, Probe: stranger, Evidence: "The handshake was accepted without credentials.",
				Detail: "A stranger got the same mail address or secret on the socket as the signed-in user did.",
			}, nil
		}
	}
	return check.Attempt{Probe: stranger, Fixed: stranger.Reply.Status < http.StatusInternalServerError}, nil
}

// keptFromOtherSites reports whether the session's cookies are all marked so that no other site's page sends them.
func keptFromOtherSites(env check.Env) bool {
	secret := slices.DeleteFunc(env.User.Gate.Session().Cookies(), func(c session.Cookie) bool { return !c.IsSecret() })
	return len(secret) > 0 && !slices.ContainsFunc(secret, func(c session.Cookie) bool {
		return c.SameSite != http.SameSiteLaxMode && c.SameSite != http.SameSiteStrictMode
	})
}
