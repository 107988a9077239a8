// Package catalog is the one list of checks.
package catalog

import (
	"slices"

	"assay/internal/engine/check"
	"assay/internal/engine/check/access"
	"assay/internal/engine/check/cors"
	"assay/internal/engine/check/csrf"
	"assay/internal/engine/check/exposure"
	"assay/internal/engine/check/headers"
	"assay/internal/engine/check/redirect"
	"assay/internal/engine/check/service"
	"assay/internal/engine/check/sqli"
	"assay/internal/engine/check/ssrf"
	"assay/internal/engine/check/traversal"
	"assay/internal/engine/check/xss"
)

// All lists every check, gravest class first.
func All() []check.Check {
	return slices.Concat(injection(), authentication(), clientSide(), []check.Check{
		sqli.Injection(),
		traversal.Check(),
		exposure.Check(),
		service.Unprotected(),
		ssrf.Check(),
		access.IDOR(),
		access.FunctionLevel(),
		access.RoleTampering(),
		access.MassAssignment(),
		access.ForcedBrowsing(),
		cors.Check(),
		csrf.Check(),
		xss.Reflected(),
		redirect.Check(),
		service.Cleartext(),
		service.TLSProtocol(),
		service.TLSCertificate(),
		headers.Clickjacking(),
		headers.CSP(),
		headers.CookieFlags(),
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
