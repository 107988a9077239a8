// Package websocket finds WebSockets that give a user's data to another site or to
// an anonymous visitor. It only listens: no message is ever sent.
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

// Authentication finds sockets that give personal data to an anonymous visitor.
func Authentication() check.Check { return onSockets(authenticationID, tryAnonymous) }

func onSockets(id string, try check.TryFunc) check.Check {
	kind := check.Kind{Name: id, Version: 1, Try: try, Costly: true}
	return check.Check{
		ID: id, Class: "websocket_security", Advice: advice, Needs: check.Needs{Login: true}, Kinds: []check.Kind{kind},
		Parts: func(env check.Env) []string { return env.Surface.Notes.Sockets },
		Part: func(ctx context.Context, env check.Env, address string) ([]check.Candidate, error) {
			claim := check.Claim{Template: check.Page("http" + strings.TrimPrefix(address, "ws")), Marker: env.Marker}
			return check.FirstShown(ctx, env, id, kind.SkippedInDoubt("No message is ever sent, so test it by hand."), claim, []string{"listen"})
		},
	}
}

// listenAsBoth listens from the site's own origin, as the user and as an anonymous visitor.
func listenAsBoth(ctx context.Context, env check.Env, claim check.Claim) (loggedIn, anonymous check.Exchange, err error) {
	if loggedIn, err = listen(ctx, env, claim.Template.URL, check.Page(env.Target).Origin(), false); err != nil {
		return loggedIn, anonymous, err
	}
	anonymous, err = listen(ctx, env, claim.Template.URL, check.Page(env.Target).Origin(), true)
	return loggedIn, anonymous, err
}

// messagesOf gives the fragments of an exchange's messages, without its status.
func messagesOf(exchange check.Exchange) diff.Content {
	silent := *exchange.Reply
	silent.Body = nil
	return diff.ContentOf(exchange.Reply).Minus(diff.ContentOf(&silent))
}

const (
	silentSocket  = "The socket said nothing to the signed-in user."
	handshakeOnly = "it shows the handshake, and the messages need a WebSocket client"
)

func tryOrigin(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
	loggedIn, anonymous, err := listenAsBoth(ctx, env, claim)
	if err != nil || len(loggedIn.Reply.Body) == 0 {
		return check.Attempt{Probe: loggedIn, Doubt: silentSocket}, err
	}
	// A page on another site can make a browser send cookies, and nothing else.
	inHeader := func(p endpoint.Placeholder) bool { return p.Header == "Authorization" }
	if slices.ContainsFunc(loggedIn.Reply.Credentials, inHeader) || keptFromOtherSites(env) {
		return check.Attempt{Probe: loggedIn, Fixed: true}, nil
	}
	foreign, err := listen(ctx, env, claim.Template.URL, "https://"+check.OffSiteHost(env.FreshMarker()), false)
	if err != nil {
		return check.Attempt{}, err
	}
	// What changes by itself could differ for the anonymous visitor by chance.
	noise := diff.NoiseBetween(messagesOf(loggedIn), messagesOf(foreign))
	private := messagesOf(loggedIn).Intersect(messagesOf(foreign)).Minus(messagesOf(anonymous)).Without(noise)
	if len(private) == 0 {
		return check.Attempt{Probe: foreign, Fixed: foreign.Reply.Status < http.StatusInternalServerError}, nil
	}
	return check.Attempt{
		Shown: true, Probe: foreign, Control: &anonymous, CurlLimit: handshakeOnly,
		Evidence: "The handshake was accepted, and the user's messages followed.",
		Detail:   "With the user's cookies and a made-up Origin, the socket sent what it sends the user and withholds from a stranger.",
	}, nil
}

var (
	mailAddress = regexp.MustCompile(`[\w.+-]+@[\w-]+\.[\w.-]+`)
	// impersonal matches a picture for dense screens, a library's version, and an address that a site publishes.
	impersonal = lexicon.MustPattern("checks", "impersonal_email")
)

func namesPerson(text string) bool {
	return slices.ContainsFunc(mailAddress.FindAllString(text, -1), func(address string) bool { return !impersonal.MatchString(address) })
}

func tryAnonymous(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
	loggedIn, anonymous, err := listenAsBoth(ctx, env, claim)
	if err != nil || len(loggedIn.Reply.Body) == 0 {
		return check.Attempt{Probe: loggedIn, Doubt: silentSocket}, err
	}
	// A public feed is the same for everyone too, so the content must be of a private kind.
	for fragment := range messagesOf(loggedIn).Intersect(messagesOf(anonymous)) {
		if namesPerson(fragment.Text) || env.User.Gate.Redactor().Secrets(fragment.Text) != fragment.Text {
			return check.Attempt{
				Shown: true, Probe: anonymous, Evidence: "The handshake was accepted without credentials.", CurlLimit: handshakeOnly,
				Detail: "A stranger got the same mail address or secret on the socket as the signed-in user did.",
			}, nil
		}
	}
	return check.Attempt{Probe: anonymous, Fixed: anonymous.Reply.Status < http.StatusInternalServerError}, nil
}

// keptFromOtherSites reports whether the session's cookies are all marked so that no other site's page sends them.
func keptFromOtherSites(env check.Env) bool {
	secret := slices.DeleteFunc(env.User.Gate.Session().Cookies(), func(c session.Cookie) bool { return !c.IsSecret() })
	return len(secret) > 0 && !slices.ContainsFunc(secret, func(c session.Cookie) bool {
		return c.SameSite != http.SameSiteLaxMode && c.SameSite != http.SameSiteStrictMode
	})
}
