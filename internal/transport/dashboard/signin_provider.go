package dashboard

import (
	"net/url"
	"time"

	"assay/internal/domain/account/sso"
	"assay/internal/platform/ids"
)

const (
	// signInAttemptCookie ties the provider's answer to the browser that asked for it.
	signInAttemptCookie                          = "assay_attempt"
	signInAttemptLifetime, signInAccountLifetime = 10 * time.Minute, 365 * 24 * time.Hour
)

func signInProviders(c *call) sso.Service { return sso.Service{Users: c.Users} }

func signInRedirectURL(c *call, accountID string) string {
	return c.base() + signInProviderPath + accountID + "/callback"
}

func signInAttempt(c *call, secret string) sso.Attempt {
	return sso.Attempt{AccountID: c.path("account"), RedirectURL: signInRedirectURL(c, c.path("account")), Secret: secret}
}

// signInToProvider answers a link, since the policy lets no form lead to another site.
func signInToProvider(c *call) (reply, error) {
	attempt := signInAttempt(c, ids.Secret())
	address, err := signInProviders(c).Begin(c.ctx, attempt)
	if err != nil {
		return nil, err
	}
	c.setCookie(signInAttemptCookie, url.Values{"secret": {attempt.Secret}, "next": {signInLocal(c.query("next"))}}.Encode(),
		signInAttemptLifetime)
	return redirect(address), nil
}

// signInKept is what the browser has kept of its attempt.
func signInKept(c *call) url.Values {
	kept, _ := url.ParseQuery(c.cookie(signInAttemptCookie)) // Without a secret the attempt is refused.
	return kept
}

func signInFromProvider(c *call) (reply, error) {
	c.setCookie(signInAttemptCookie, "", 0)
	secret, err := signInProviders(c).Finish(c.ctx, signInAttempt(c, signInKept(c).Get("secret")), c.request.URL.Query(), signInClient(c))
	if err != nil {
		return nil, err
	}
	c.setCookie(signInAccountCookie, c.path("account"), signInAccountLifetime)
	return signInEnter(c, secret, signInNext(c)), nil
}
