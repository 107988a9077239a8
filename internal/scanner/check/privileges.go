package check

import (
	"regexp"

	"assay/internal/scanmodel/spec"
)

// Privileges are those that an attack needs, as a CVSS vector writes them.
type Privileges string

// The privileges: of an anonymous visitor, a logged-in user, and a role above that.
const (
	NoPrivileges   Privileges = "PR:N"
	LowPrivileges  Privileges = "PR:L"
	HighPrivileges Privileges = "PR:H"
)

// PrivilegesOf goes by the role that was given.
func PrivilegesOf(u User) Privileges {
	switch {
	case u.Authentication == nil:
		return NoPrivileges
	case u.Role == spec.RoleAdmin:
		return HighPrivileges
	default:
		return LowPrivileges
	}
}

var privilegesMetric = regexp.MustCompile(`\bPR:[NLH]\b`)

// In gives vector with these privileges in place of its own.
func (p Privileges) In(vector string) string {
	return privilegesMetric.ReplaceAllLiteralString(vector, string(p))
}
