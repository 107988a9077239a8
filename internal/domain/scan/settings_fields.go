package scan

import (
	"fmt"

	"assay/internal/scanmodel/spec"
)

// fieldSet has the fields that a request has set, by their names in the API, each with the way to remove it.
type fieldSet map[string]func()

func (f fieldSet) text(name string, value *string) {
	if *value != "" {
		f[name] = func() { *value = "" }
	}
}

func (f fieldSet) number(name string, value *int) {
	if *value != 0 {
		f[name] = func() { *value = 0 }
	}
}

func addList[S ~[]T, T any](f fieldSet, name string, value *S) {
	if len(*value) > 0 {
		f[name] = func() { *value = nil }
	}
}

// credential adds a login's secrets. A user's name and a client's id count, since some APIs take a key as one.
func (f fieldSet) credential(prefix string, a *spec.Authentication) fieldSet {
	for name, value := range map[string]*string{
		"token": &a.Token, "username": &a.Username, "password": &a.Password, "value": &a.Value, "totp_secret": &a.TOTPSecret,
		"client_id": &a.ClientID, "client_secret": &a.ClientSecret, "refresh_token": &a.RefreshToken,
	} {
		f.text(prefix+name, value)
	}
	addList(f, prefix+"body", &a.Body)
	addList(f, prefix+"steps", &a.Steps)
	return f
}

func identityField(i int) string { return fmt.Sprintf("identities[%d].authentication", i) }

// sealedFields are those that are never shown.
func (r *Request) sealedFields() fieldSet {
	f := fieldSet{}
	for prefix, auth := range r.credentials() {
		f.credential(prefix+".", auth)
	}
	for name := range r.Headers {
		f["headers."+name] = func() { delete(r.Headers, name) }
	}
	f.text("tls.ca_pem", &r.TLS.CAPEM)
	f.text("tls.client_cert_pem", &r.TLS.ClientCertPEM)
	f.text("tls.client_key_pem", &r.TLS.ClientKeyPEM)
	if r.APIDescription != nil {
		addList(f, "api_description.content", &r.APIDescription.Content)
		addList(f, "api_description.environment", &r.APIDescription.Environment)
	}
	return f
}

// removableFields are those, and the others that no empty value can remove.
func (r *Request) removableFields() fieldSet {
	f := r.sealedFields()
	for prefix, a := range r.credentials() {
		for name, value := range map[string]*string{
			"name": &a.Name, "login_url": &a.LoginURL, "token_path": &a.TokenPath, "scope": &a.Scope, "audience": &a.Audience,
		} {
			f.text(prefix+"."+name, value)
		}
		addList(f, prefix+".login_origins", &a.LoginOrigins)
	}
	if r.Authentication != nil {
		f["authentication"] = func() { r.Authentication = nil }
	}
	if r.APIDescription != nil {
		f["api_description"] = func() { r.APIDescription = nil }
	}
	f.text("name", &r.Name)
	f.text("writes", (*string)(&r.Writes))
	f.number("limits.requests_per_second", &r.Limits.RequestsPerSecond)
	f.number("limits.max_requests", &r.Limits.MaxRequests)
	f.number("limits.max_duration_seconds", &r.Limits.MaxDurationSeconds)
	f.number("limits.max_model_tokens", &r.Limits.MaxModelTokens)
	return f
}
