package scan

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"assay/internal/domain/target"
	"assay/internal/platform/problem"
	"assay/internal/scanmodel/spec"
)

// originClaims reads a list of origins.
func originClaims(field string, origins []string) ([]target.Claim, error) {
	if len(origins) > maxOrigins {
		return nil, problem.Invalid(field, "has more than %d entries", maxOrigins)
	}
	claims := make([]target.Claim, len(origins))
	for i, origin := range origins {
		field := fmt.Sprintf("%s[%d]", field, i)
		addresses, err := target.ParseAddress(field, origin)
		if err != nil {
			return nil, err
		}
		if len(addresses) > 1 || strings.Trim(addresses[0].Rest, "/") != "" {
			return nil, problem.Invalid(field, "must be a scheme, a host and perhaps a port, such as https://api.example.com")
		}
		claims[i] = target.Claim{Address: addresses[0], Field: field}
	}
	return claims, nil
}

// visitedClaims gives the origins out of scope that a scan goes to, to log in or to read its description.
func (r *Request) visitedClaims(start target.Address, inScope []target.Claim) ([]target.Claim, error) {
	var claims []target.Claim
	addresses := map[string]string{}
	if r.APIDescription != nil {
		addresses["api_description.url"] = r.APIDescription.URL
	}
	for field, auth := range r.credentials() {
		addresses[field+".login_url"], addresses[field+".token_url"] = auth.LoginURL, auth.TokenURL
		providers, err := originClaims(field+".login_origins", auth.LoginOrigins)
		if err != nil {
			return nil, err
		}
		claims = append(claims, providers...)
	}
	for field, address := range addresses {
		resolved, err := resolve(field, start, address)
		if err != nil {
			return nil, err
		}
		claims = append(claims, target.Claim{Address: resolved, Field: field})
	}
	slices.SortFunc(claims, func(a, b target.Claim) int { return cmp.Compare(a.Field, b.Field) })

	known := map[string]bool{start.Origin(): true}
	for _, claim := range inScope {
		known[claim.Origin()] = true
	}
	var further []target.Claim
	for _, claim := range claims {
		if !known[claim.Origin()] {
			known[claim.Origin()], claim.NeverProbed = true, true
			further = append(further, claim)
		}
	}
	return further, nil
}

// resolve reads an address as the scanner will: relative to the target.
func resolve(field string, start target.Address, address string) (target.Address, error) {
	u, err := url.Parse(start.String())
	if err == nil {
		u, err = u.Parse(address)
	}
	if err != nil || u.Host == "" {
		return target.Address{}, problem.Invalid(field, "must be an http or https URL, or a path of the target such as /login")
	}
	// The path and the query are left out, since errors repeat the address.
	addresses, err := target.ParseAddress(field, (&url.URL{Scheme: u.Scheme, User: u.User, Host: u.Host}).String())
	if err != nil {
		return target.Address{}, err
	}
	return addresses[0], nil
}

// credentials gives each user's, by the name of its field.
func (r *Request) credentials() map[string]*spec.Authentication {
	all := map[string]*spec.Authentication{}
	if r.Authentication != nil {
		all["authentication"] = r.Authentication
	}
	for i := range r.Identities {
		all[fmt.Sprintf("identities[%d].authentication", i)] = &r.Identities[i].Authentication
	}
	return all
}
