package catalog

import (
	"assay/internal/engine/check"
	"assay/internal/engine/check/command"
	"assay/internal/engine/check/exposure"
	"assay/internal/engine/check/expression"
	"assay/internal/engine/check/headers"
	"assay/internal/engine/check/ldap"
	"assay/internal/engine/check/nosql"
	"assay/internal/engine/check/service"
	"assay/internal/engine/check/splitting"
	"assay/internal/engine/check/xpath"
	"assay/internal/engine/check/xxe"
)

// injection lists the checks for injection, and then those of configuration.
func injection() []check.Check {
	return []check.Check{
		command.Injection(),
		expression.Injection(),
		nosql.Injection(),
		xxe.Check(),
		xpath.Injection(),
		ldap.Injection(),
		splitting.Check(),
		exposure.Secrets(),
		exposure.Listing(),
		exposure.VerboseErrors(),
		exposure.Introspection(),
		service.HTTPSProtocol(),
		service.HTTPSCertificate(),
		headers.HSTS(),
		headers.ReferrerPolicy(),
	}
}
