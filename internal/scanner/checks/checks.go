// Package checks is the one list of checks.
package checks

import (
	"slices"

	"assay/internal/scanner/check"
	"assay/internal/scanner/checks/access/access"
	"assay/internal/scanner/checks/access/cors"
	"assay/internal/scanner/checks/access/csrf"
	"assay/internal/scanner/checks/access/ssrf"
	"assay/internal/scanner/checks/auth/entry"
	"assay/internal/scanner/checks/auth/jwt"
	"assay/internal/scanner/checks/auth/loginbypass"
	"assay/internal/scanner/checks/auth/mfa"
	"assay/internal/scanner/checks/auth/oauth"
	"assay/internal/scanner/checks/auth/reset"
	"assay/internal/scanner/checks/auth/sessions"
	"assay/internal/scanner/checks/client/dom"
	"assay/internal/scanner/checks/client/redirect"
	"assay/internal/scanner/checks/client/socket"
	"assay/internal/scanner/checks/client/storage"
	"assay/internal/scanner/checks/client/xss"
	"assay/internal/scanner/checks/config/exposure"
	"assay/internal/scanner/checks/config/headers"
	"assay/internal/scanner/checks/config/service"
	"assay/internal/scanner/checks/injection/command"
	"assay/internal/scanner/checks/injection/expression"
	"assay/internal/scanner/checks/injection/ldap"
	"assay/internal/scanner/checks/injection/nosql"
	"assay/internal/scanner/checks/injection/splitting"
	"assay/internal/scanner/checks/injection/sqli"
	"assay/internal/scanner/checks/injection/traversal"
	"assay/internal/scanner/checks/injection/xpath"
	"assay/internal/scanner/checks/injection/xxe"
	"assay/internal/scanner/checks/logic"
)

// All lists every check, gravest first.
func All() check.Set {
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
