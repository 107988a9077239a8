package sessions

import (
	"context"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/auth/signin"
	"assay/internal/scanner/check"
	"assay/internal/scanner/check/authn"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/gate/session"
)

const noCookie check.Skipped = "The session is not kept in a cookie. A token in a header cannot be planted, " +
	"and one that is signed stays valid until it expires."

var (
	opaque = regexp.MustCompile(`^[\w-]{16,64}$`)
	// selfContained matches a value that carries signed or sealed data, and so needs no record on the server.
	selfContained = regexp.MustCompile(`^\.?eyJ|^\.eJ|--[0-9a-zA-Z%]{20,}$|^.{200,}$`)
)

// Fixation finds sessions that keep the id which they had before the login.
func Fixation() check.Check {
	return authn.Check("session-fixation", class, advice, check.Needs{OwnSession: true}, tryFixation)
}

// AfterLogout finds sessions that logging out takes from the browser and leaves on the server.
func AfterLogout() check.Check {
	return authn.Check("session-after-logout", class, advice, check.Needs{OwnSession: true}, tryLogout)
}

func secretCookies(cookies []session.Cookie) []session.Cookie {
	return slices.DeleteFunc(slices.Clone(cookies), func(c session.Cookie) bool { return !c.IsSecret() || c.Provider != "" })
}

func gateWith(env check.Env, cookies []session.Cookie) *gate.Gate {
	g := authn.AnonymousGate(env)
	g.Session().Load(session.Saved{Cookies: cookies})
	return g
}

func withRandomValues(cookies []session.Cookie) []session.Cookie {
	cookies = slices.Clone(cookies)
	for i := range cookies {
		cookies[i].Value = authn.RandomLike(cookies[i].Value)
	}
	return cookies
}

func tryFixation(ctx context.Context, env check.Env, page *authn.ProtectedPage) (check.Attempt, error) {
	usual := secretCookies(env.User.Gate.Session().Cookies())
	if env.User.Authentication.Type == spec.AuthBrowser {
		return check.Attempt{}, authn.NoSteps
	} else if len(usual) == 0 {
		return check.Attempt{}, noCookie
	}
	// Where the site gives an anonymous visitor no id, the check brings one.
	plant := withRandomValues(slices.DeleteFunc(usual, func(c session.Cookie) bool {
		return !namesSession(c.Name) || !opaque.MatchString(c.Value)
	}))
	own, err := authn.LogIn(ctx, env, signin.Variation{Plant: plant})
	if err != nil {
		return check.Attempt{}, err
	}
	early := secretCookies(own.Early)
	probe, admitted, err := page.Request(ctx, gateWith(env, early))
	if err != nil {
		return check.Attempt{}, err
	}
	if !admitted {
		_, worked, err := page.Request(ctx, own.Gate)
		return fixedIf(worked, probe), err
	}
	control, anyWorks, err := page.Request(ctx, gateWith(env, withRandomValues(early)))
	if anyWorks {
		return check.Attempt{Probe: probe, Doubt: "A made-up session id is accepted too."}, nil
	}
	return check.Attempt{
		Shown: true, Probe: probe, Control: &control, Evidence: "The member's page was shown to the id from before the login.",
		Detail: "The cookies from before the login (" + namesOf(early) + ") opened a member's page after it, and made-up ones did not.",
	}, err
}

func fixedIf(loginWorked bool, probe check.Exchange) check.Attempt {
	if !loginWorked {
		return check.Attempt{Probe: probe, Doubt: "A second login did not open the member's page."}
	}
	return check.Attempt{Probe: probe, Fixed: true}
}

func namesOf(cookies []session.Cookie) string {
	var names []string
	for _, c := range cookies {
		names = append(names, c.Name)
	}
	return strings.Join(names, ", ")
}

func tryLogout(ctx context.Context, env check.Env, page *authn.ProtectedPage) (check.Attempt, error) {
	if len(secretCookies(env.User.Gate.Session().Cookies())) == 0 {
		return check.Attempt{}, noCookie
	}
	own, err := authn.LogIn(ctx, env, signin.Variation{})
	if err != nil {
		return check.Attempt{}, err
	}
	cookies := own.Gate.Session().Cookies()
	browser := gateWith(env, cookies)
	before, worked, err := page.Request(ctx, browser)
	if err != nil || !worked {
		return fixedIf(false, before), err
	}
	if err := logOut(ctx, browser, before.Request.URL, own.Landing, env.Target); err != nil {
		return check.Attempt{}, err
	}
	control, stillIn, err := page.Request(ctx, browser)
	if err != nil || stillIn {
		return check.Attempt{Probe: control, Doubt: "The control for logging out had no effect without scripts."}, err
	}
	probe, survives, err := page.Request(ctx, gateWith(env, cookies))
	attempt := check.Attempt{
		Shown: survives, Fixed: !survives, Probe: probe, Control: &control,
		Evidence: "The member's page was shown to a session that had logged out.",
		Detail: "After logging out the browser was turned away, and a copy of its earlier cookies (" +
			namesOf(secretCookies(cookies)) + ") was not.",
	}
	if slices.ContainsFunc(secretCookies(cookies), func(c session.Cookie) bool { return selfContained.MatchString(c.Value) }) {
		attempt.Variant = "stateless"
	}
	return attempt, err
}

// logOut works the control on the first of the pages that has one.
func logOut(ctx context.Context, browser *gate.Gate, pages ...string) error {
	g := browser.ForLogin(browser.Session())
	for _, page := range slices.Compact(pages) {
		read := endpoint.Request{Method: http.MethodGet, URL: page}
		if browser.Refusal(read) != nil {
			continue
		}
		reply, err := browser.Send(ctx, read)
		if err != nil {
			return err
		}
		request, found := signin.LogoutOn(page, reply)
		if !found {
			continue
		}
		if reply, err = g.Send(ctx, request); err != nil {
			return err
		}
		// A link may lead to a form that asks once more.
		if again, asks := signin.LogoutOn(request.URL, reply); asks && request.Method == http.MethodGet && again.Method == http.MethodPost {
			request = again
			if reply, err = g.Send(ctx, request); err != nil {
				return err
			}
		}
		_, err = authn.Follow(ctx, g, check.Exchange{Request: request, Reply: reply})
		return err
	}
	return check.Skipped("No link or form for logging out was found on the member's pages.")
}
