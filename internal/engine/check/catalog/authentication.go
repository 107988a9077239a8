package catalog

import (
	"assay/internal/engine/check"
	"assay/internal/engine/check/entry"
	"assay/internal/engine/check/jwt"
	"assay/internal/engine/check/loginbypass"
	"assay/internal/engine/check/mfa"
	"assay/internal/engine/check/oauth"
	"assay/internal/engine/check/reset"
	"assay/internal/engine/check/sessions"
)

func authentication() []check.Check {
	return []check.Check{
		loginbypass.Check(),
		jwt.Signature(),
		jwt.WeakSecret(),
		reset.TokenInReply(),
		entry.AnyCredential(),
		entry.RedirectLeak(),
		mfa.Skipped(),
		oauth.LooseRedirect(),
		reset.Poisoning(),
		reset.Reuse(),
		sessions.Predictable(),
		sessions.Fixation(),
		sessions.InURL(),
		sessions.AfterLogout(),
		jwt.Expiry(),
		oauth.Client(),
		oauth.CodeReuse(),
		mfa.ReusedCode(),
		entry.Enumeration(),
		sessions.LoginCookieFlags(),
	}
}
