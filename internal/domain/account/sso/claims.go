package sso

import (
	"fmt"
	"slices"
	"strings"
)

type claims struct {
	Subject  string `json:"sub"`
	Email    string `json:"email"`
	Verified any    `json:"email_verified"`
	Party    string `json:"azp"`

	// The rest are those of Microsoft Entra ID, which never sends email_verified.
	DomainVerified any    `json:"xms_edov"`
	Tenant         string `json:"tid"`
	// Authenticator is absent, or the issuer, for a user of the tenant itself. Guest is optional.
	Authenticator string `json:"idp"`
	Guest         any    `json:"acct"`
}

// personalAccounts is the tenant that Entra ID names for everyone's own Microsoft account.
const personalAccounts = "9188040d-6c67-4c5b-b112-36a304b66dad"

// isSet reads a flag, which some providers give as a string or a number.
func isSet(flag any) bool {
	text := strings.ToLower(fmt.Sprint(flag))
	return text == "true" || text == "1"
}

// vouched reports whether the provider answers for the address. What it says of that goes first. Where it says nothing, a tenant
// that is itself the issuer answers for its own users, whose addresses its administrators set, but not for guests, who bring theirs.
func (c claims) vouched(issuer string) bool {
	switch {
	case c.Verified != nil:
		return isSet(c.Verified)
	case c.DomainVerified != nil:
		return isSet(c.DomainVerified)
	}
	names := func(address string) bool { return slices.Contains(strings.Split(address, "/"), c.Tenant) }
	return c.Tenant != "" && c.Tenant != personalAccounts && names(issuer) &&
		(c.Authenticator == "" || names(c.Authenticator)) && !isSet(c.Guest)
}
