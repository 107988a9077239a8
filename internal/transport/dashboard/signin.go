package dashboard

import (
	"cmp"
	"errors"
	"net/url"
	"strings"

	"assay/internal/domain/account/user"
	"assay/internal/platform/ids"
	"assay/internal/platform/problem"
	"assay/internal/transport/api"
)

const (
	// signInProviderPath, with an account's id, begins single sign-on.
	signInProviderPath = signInPath + "/with/"
	// signInAccountCookie remembers whose provider this browser last used.
	signInAccountCookie = "assay_provider"
)

func signInRoutes() []route {
	return []route{
		{pattern: "GET " + signInPath, serve: signInPage, public: true},
		{pattern: "POST " + signInPath, serve: signInWithPassword, public: true},
		{pattern: "GET " + user.WelcomePath + "{token}", serve: orSignIn(signInWelcomePage), public: true},
		{pattern: "POST " + user.WelcomePath + "{token}", serve: orSignIn(orAgain(signInWithLink, signInWelcomePage)), public: true},
		{pattern: "GET " + signInProviderPath + "{account}", serve: orSignIn(signInToProvider), public: true},
		{pattern: "GET " + signInProviderPath + "{account}/callback", serve: orSignIn(signInFromProvider), public: true},
		{pattern: "POST /sign-out", serve: signOut},
	}
}

// orSignIn answers a way in that was refused with the cause, above the ways that are left.
func orSignIn(enter handler) handler {
	return func(c *call) (reply, error) {
		answer, err := enter(c)
		refusal, refused := errors.AsType[*problem.Error](err)
		if !refused || refusal.Code == problem.Internal || c.session != nil {
			return answer, err
		}
		if c.refusal = refusal; refusal == user.ErrNoProvider {
			return signInForm(c, ""), nil
		}
		return signInForm(c, cmp.Or(c.path("account"), c.cookie(signInAccountCookie))), nil
	}
}

func signInPage(c *call) (reply, error) {
	if c.session != nil && c.query("account") == "" {
		return redirect(signInNext(c)), nil
	}
	return signInForm(c, c.cookie(signInAccountCookie)), nil
}

// signInForm offers single sign-on too, if it is given an account.
func signInForm(c *call, accountID string) page {
	data := struct{ Next, Account, Provider string }{Next: signInNext(c), Account: c.request.FormValue("account")}
	if ids.Valid("acct", accountID) {
		data.Provider = signInProviderPath + accountID + "?next=" + url.QueryEscape(data.Next)
	}
	return show("sign-in", "Sign in", data)
}

// signInNext is where the user was going, which an attempt at single sign-on keeps in its cookie.
func signInNext(c *call) string {
	if strings.HasSuffix(c.request.URL.Path, "/callback") {
		return signInLocal(signInKept(c).Get("next"))
	}
	return signInLocal(c.request.FormValue("next"))
}

// signInLocal gives the overview in place of an address that could lead to another site.
func signInLocal(next string) string {
	const longest = 1000
	// Browsers read a backslash as a slash, and drop tabs and line breaks.
	isUnsafe := func(r rune) bool { return r == '\\' || r <= ' ' || r > '~' }
	if !strings.HasPrefix(next, "/") || strings.HasPrefix(next, "//") || strings.ContainsFunc(next, isUnsafe) || len(next) > longest {
		return "/"
	}
	return next
}

func signInClient(c *call) user.Client {
	return user.Client{Network: api.AddressOf(c.request, c.TrustedProxies), UserAgent: c.request.UserAgent()}
}

func signInWithPassword(c *call) (reply, error) {
	given := user.Credentials{Email: c.posted("email"), Password: c.request.PostForm.Get("password"), AccountID: c.posted("account")}
	secret, err := c.Users.SignIn(c.ctx, given, signInClient(c))
	if refusal, refused := errors.AsType[*problem.Error](err); refused {
		c.refusal = refusal
		if required, is := errors.AsType[*user.ProviderRequiredError](err); is {
			return signInForm(c, required.AccountID), nil
		}
		return signInForm(c, c.cookie(signInAccountCookie)), nil
	} else if err != nil {
		return nil, err
	}
	return signInEnter(c, secret, signInNext(c)), nil
}

func signInEnter(c *call, secret, next string) reply {
	c.setCookie(sessionCookie, secret, user.SessionLifetime)
	return redirect(next)
}

func signInWelcomePage(c *call) (reply, error) {
	welcome, err := c.Users.Welcome(c.ctx, c.path("token"))
	return show("welcome", "Welcome", welcome), err
}

func signInWithLink(c *call) (reply, error) {
	secret, err := c.Users.Accept(c.ctx, c.path("token"), c.request.PostForm.Get("password"), signInClient(c))
	if err != nil {
		return nil, err
	}
	return signInEnter(c, secret, "/"), nil
}

func signOut(c *call) (reply, error) {
	if err := c.Users.EndSession(c.ctx, c.caller, c.session.ID); err != nil {
		return nil, err
	}
	c.setCookie(sessionCookie, "", 0)
	return done(signInPath, "signed-out"), nil
}
