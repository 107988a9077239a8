// Package catalog is the one list of checks.
package catalog

import (
	"slices"

	"assay/internal/engine/check"
	"assay/internal/engine/check/access"
	"assay/internal/engine/check/command"
	"assay/internal/engine/check/cors"
	"assay/internal/engine/check/csrf"
	"assay/internal/engine/check/dom"
	"assay/internal/engine/check/entry"
	"assay/internal/engine/check/exposure"
	"assay/internal/engine/check/expression"
	"assay/internal/engine/check/headers"
	"assay/internal/engine/check/jwt"
	"assay/internal/engine/check/ldap"
	"assay/internal/engine/check/logic"
	"assay/internal/engine/check/loginbypass"
	"assay/internal/engine/check/mfa"
	"assay/internal/engine/check/nosql"
	"assay/internal/engine/check/oauth"
	"assay/internal/engine/check/redirect"
	"assay/internal/engine/check/reset"
	"assay/internal/engine/check/service"
	"assay/internal/engine/check/sessions"
	"assay/internal/engine/check/socket"
	"assay/internal/engine/check/splitting"
	"assay/internal/engine/check/sqli"
	"assay/internal/engine/check/ssrf"
	"assay/internal/engine/check/storage"
	"assay/internal/engine/check/traversal"
	"assay/internal/engine/check/xpath"
	"assay/internal/engine/check/xss"
	"assay/internal/engine/check/xxe"
)

// All lists every check, gravest first.
func All() []check.Check {
	return slices.Concat([]check.Check{
		command.Injection(),
		expression.Injection(),
		sqli.Injection(),
		nosql.Injection(),
		loginbypass.Check(),
		jwt.Signature(),
		jwt.WeakSecret(),
		reset.TokenInReply(),
		entry.AnyCredential(),
		xxe.Check(),
		traversal.Check(),
		xpath.Injection(),
		ldap.Injection(),
		exposure.Check(),
		exposure.Secrets(),
		service.Unprotected(),
		ssrf.Check(),
		access.IDOR(),
		access.FunctionLevel(),
		access.RoleTampering(),
		access.MassAssignment(),
		access.ForcedBrowsing(),
	}, logic.Checks(), []check.Check{
		entry.RedirectLeak(),
		mfa.Skipped(),
		oauth.LooseRedirect(),
		reset.Poisoning(),
		reset.Reuse(),
		sessions.Predictable(),
		xss.Stored(),
		cors.Check(),
		socket.Origin(),
		socket.Authentication(),
		csrf.Check(),
		xss.Reflected(),
		dom.XSS(),
		dom.Messages(),
		splitting.Check(),
		sessions.Fixation(),
		sessions.InURL(),
		sessions.AfterLogout(),
		jwt.Expiry(),
		oauth.Client(),
		oauth.CodeReuse(),
		mfa.ReusedCode(),
		redirect.Check(),
		dom.Redirect(),
		entry.Enumeration(),
		storage.Check(),
		exposure.Listing(),
		exposure.VerboseErrors(),
		exposure.Introspection(),
		service.Cleartext(),
		service.TLSProtocol(),
		service.TLSCertificate(),
		service.HTTPSProtocol(),
		service.HTTPSCertificate(),
		headers.Clickjacking(),
		headers.CSP(),
		headers.CookieFlags(),
		sessions.LoginCookieFlags(),
		headers.HSTS(),
		headers.ReferrerPolicy(),
	})
}

// Kind finds a kind of proof, and the check that it belongs to.
func Kind(name string, version int) (check.Check, check.Kind, bool) {
	for _, c := range All() {
		for _, kind := range c.Kinds {
			if kind.Name == name && kind.Version == version {
				return c, kind, true
			}
		}
	}
	return check.Check{}, check.Kind{}, false
}
