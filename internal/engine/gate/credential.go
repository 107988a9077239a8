package gate

import (
	"net/http"
	"slices"
)

var (
	recovering    = words(`forgot(?:ten)?|recover(?:y)?|reset`)
	namesPassword = words(`passwords?`)
	newAddress    = words(`(?:change|update|new) ?(?:my |your )?e ?mail`)
	mailField     = words(`e ?mail`)
)

// replacesCredential reports whether the request may give an existing account
// another password or e-mail address. The scan could not log in afterwards to undo that.
func (r reading) replacesCredential() bool {
	if len(r.fields) == 0 || r.isLogin() || r.says(registering) {
		return false
	}
	replaces := slices.Contains(r.methods, http.MethodPut) || slices.Contains(r.methods, http.MethodPatch) ||
		r.says(changing) || (r.writes() && r.says(accountPage))
	switch {
	case r.countFields(newSecret) > 0, r.countFields(newAddress) > 0:
		return true
	case r.countFields(passwordField) > 0:
		return replaces || r.says(namesPassword)
	default:
		return r.countFields(mailField) > 0 && replaces && !r.says(recovering)
	}
}
