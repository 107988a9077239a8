package scan

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strings"

	"assay/internal/domain/target"
	"assay/internal/platform/lists"
	"assay/internal/platform/problem"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
)

// checkCarried refuses an edit that would send a secret, which its author did not give and may not know, where it did not go before.
// Kept is before less what the edit removes.
func checkCarried(scanner Scanner, before, kept, after stored, e Edit) error {
	trust := ""
	if !before.TLS.Insecure && (after.TLS.Insecure || after.TLS.CAPEM != "" && after.TLS.CAPEM != before.TLS.CAPEM) {
		trust = "servers whose certificates were not trusted"
	}
	maskAddress := before.masker(scanner).address
	refuse := func(carried []string, destination string) error {
		if destination = cmp.Or(destination, trust); len(carried) == 0 || destination == "" {
			return nil
		}
		slices.Sort(carried)
		refusal := problem.Invalid(carried[0], "must be given again, or removed, because the stored one would now go to %s", destination)
		if len(carried) > 1 {
			refusal = problem.Invalid(carried[0], "%s; so must %s", refusal.Details.Reason, strings.Join(carried[1:], ", "))
		}
		return refusal
	}
	login := func(field string, old, left, now, given *spec.Authentication) error {
		if given = cmp.Or(given, &spec.Authentication{}); now == nil || !sameType(*given, left) {
			return nil
		}
		carried := fieldSet{}.credential(field+".", left)
		for name := range (fieldSet{}).credential(field+".", given) {
			delete(carried, name)
		}
		// Beside a secret, these only say whose it is. Steps hold one only where they type a value of their own.
		if left.Password != "" {
			delete(carried, field+".username")
		}
		delete(carried, field+".client_id")
		if !slices.ContainsFunc(left.Steps, func(step spec.BrowserStep) bool { return step.Secret }) {
			delete(carried, field+".steps")
		}
		destination := maskAddress(firstNew(before.loginDestinations(*old), after.loginDestinations(*now)))
		if destination == "" && (old.Name != now.Name || !slices.Equal(old.Steps, now.Steps)) {
			destination = "another field of the site"
		}
		return refuse(slices.Collect(maps.Keys(carried)), destination)
	}
	errs := []error{login("authentication", before.Authentication, kept.Authentication, after.Authentication, e.Authentication)}
	for i, user := range after.Identities {
		var given spec.Authentication
		if e.Identities != nil {
			given = e.Identities[i].Authentication
		}
		old, left := before.identityNamed(user.Name), kept.identityNamed(user.Name)
		errs = append(errs, login(identityField(i), &old.Authentication, &left.Authentication, &user.Authentication, &given))
	}
	return problem.First(append(errs, refuse(carriedByAll(scanner, before, after, e), firstNew(before.visited(), after.visited())))...)
}

// overriddenBy applies a rescan's overrides, which may take the stored secrets no further than an edit could.
func (r stored) overriddenBy(scanner Scanner, o Overrides) (stored, error) {
	after, err := r.with(scanner, o)
	if err != nil {
		return after, err
	}
	kept, given := r, Edit{Headers: o.Headers, APIDescription: o.APIDescription, Instructions: o.Instructions}
	if o.Authentication != nil {
		kept.Authentication = nil
	}
	if o.Identities != nil {
		kept.Identities = nil
	}
	given.TLS.ClientKeyPEM = cmp.Or(o.TLS, &spec.TLS{}).ClientKeyPEM
	return after, checkCarried(scanner, r, kept, after, given)
}

// carriedByAll names the stored secrets that belong to no one user, and that an edit keeps.
func carriedByAll(scanner Scanner, before, after stored, e Edit) (fields []string) {
	for name := range after.Headers {
		if !hasHeader(e.Headers, name) {
			fields = append(fields, "headers."+name)
		}
	}
	hide, description := before.masker(scanner), cmp.Or(after.APIDescription, &spec.APIDescription{})
	given := cmp.Or(e.APIDescription, &spec.APIDescription{})
	keepsMasked := func(stored, typed string) bool {
		return hide(stored) != stored && (typed == "" || strings.Contains(typed, outcome.Redacted))
	}
	for field, carried := range map[string]bool{
		"tls.client_key_pem":          after.TLS.ClientKeyPEM != "" && e.TLS.ClientKeyPEM == "",
		"api_description.content":     description.Content != nil && given.Content == nil,
		"api_description.environment": description.Environment != nil && given.Environment == nil,
		"instructions":                keepsMasked(after.Instructions, *cmp.Or(e.Instructions, new(""))),
	} {
		if carried {
			fields = append(fields, field)
		}
	}
	return fields
}

func firstNew(before, after []string) string {
	if at := slices.IndexFunc(after, func(each string) bool { return !slices.Contains(before, each) }); at >= 0 {
		return after[at]
	}
	return ""
}

// originOf reads an address as the scanner will. One that it cannot stands for itself, and is refused later.
func (r *Request) originOf(address string) string {
	if resolved, err := resolve("", r.start(), address); err == nil {
		return resolved.Origin()
	}
	return address
}

func (r *Request) originsInScope() []string {
	return append([]string{r.start().Origin()}, lists.Map(r.Scope.Origins, func(origin string) string {
		if addresses, err := target.ParseAddress("", origin); err == nil && len(addresses) == 1 && strings.Trim(addresses[0].Rest, "/") == "" {
			return addresses[0].Origin()
		}
		return origin
	})...)
}

// withDescription adds the origin that serves the API description to those in scope.
func (r *Request) withDescription() []string {
	return append(r.originsInScope(), r.originOf(cmp.Or(r.APIDescription, &spec.APIDescription{}).URL))
}

// visited lists every origin that a scan sends to.
func (r *Request) visited() []string {
	origins := r.withDescription()
	for _, auth := range r.credentials() {
		origins = append(append(origins, r.originOf(auth.LoginURL), r.originOf(auth.TokenURL)), auth.LoginOrigins...)
	}
	return origins
}

// loginDestinations lists where a user's credentials, or the session that they earn, may go.
// The login's own address counts whole, since another page of the site might publish what it is sent.
func (r *Request) loginDestinations(auth spec.Authentication) []string {
	destinations := append(r.withDescription(), auth.LoginOrigins...)
	if !auth.Type.LogsIn() {
		return destinations
	}
	address := cmp.Or(auth.TokenURL, auth.LoginURL)
	if start, err := url.Parse(r.start().String()); err == nil {
		if whole, err := start.Parse(address); err == nil {
			whole.Path = cmp.Or(whole.Path, "/")
			address = whole.String()
		}
	}
	return append(destinations, address)
}
