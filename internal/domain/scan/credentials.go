package scan

import (
	"bytes"
	"encoding/base32"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"assay/internal/platform/english"
	"assay/internal/platform/problem"
	"assay/internal/scanmodel/spec"
)

// MaxIdentities is how many further users a scan may have.
const MaxIdentities = 8

// credentialFields names the fields that each authentication type takes.
var credentialFields = map[spec.AuthType]struct{ required, optional []string }{
	spec.AuthBearer:  {required: []string{"token"}},
	spec.AuthBasic:   {[]string{"username"}, []string{"password"}},
	spec.AuthDigest:  {required: []string{"username", "password"}},
	spec.AuthNTLM:    {required: []string{"username", "password"}},
	spec.AuthHeader:  {required: []string{"name", "value"}},
	spec.AuthQuery:   {required: []string{"name", "value"}},
	spec.AuthCookie:  {required: []string{"value"}},
	spec.AuthForm:    {[]string{"password"}, []string{"username", "login_url", "totp_secret", "login_origins"}},
	spec.AuthBrowser: {[]string{"password"}, []string{"username", "login_url", "totp_secret", "login_origins", "steps"}},
	spec.AuthJSON:    {[]string{"login_url", "body"}, []string{"token_path", "name", "login_origins"}},
	spec.AuthOAuth2: {
		[]string{"token_url", "client_id"},
		[]string{"client_secret", "scope", "audience", "username", "password", "refresh_token", "login_origins"},
	},
}

// CredentialFields names the fields that an authentication type takes.
func CredentialFields(kind spec.AuthType) []string {
	return slices.Concat(credentialFields[kind].required, credentialFields[kind].optional)
}

// normaliseUsers works on copies, so that the caller's values stay as they were.
func (r *Request) normaliseUsers() (err error) {
	if len(r.Identities) > MaxIdentities {
		return problem.Invalid("identities", "has more than %d entries", MaxIdentities)
	}
	if r.Authentication != nil {
		r.Authentication = new(*r.Authentication)
	}
	r.Identities = slices.Clone(r.Identities)
	taken := map[string]bool{spec.Primary: true, spec.Anonymous: true}
	for i := range r.Identities {
		identity, field := &r.Identities[i], fmt.Sprintf("identities[%d]", i)
		identity.Name = strings.TrimSpace(identity.Name)
		identity.Role = spec.RoleNamed(string(identity.Role))
		err = problem.First(problem.CheckLabel(field+".role", string(identity.Role), 60), problem.CheckLabel(field+".name", identity.Name, 60))
		switch {
		case err != nil:
			return err
		case identity.Name == "":
			return problem.Invalid(field+".name", "is required")
		case taken[strings.ToLower(identity.Name)]:
			return problem.Invalid(field+".name", "must differ from the other names, and from %s and %s", spec.Primary, spec.Anonymous)
		}
		taken[strings.ToLower(identity.Name)] = true
	}
	all := r.credentials()
	for _, field := range slices.Sorted(maps.Keys(all)) {
		if err := normaliseAuthentication(field, all[field]); err != nil {
			return err
		}
	}
	return nil
}

func normaliseAuthentication(field string, auth *spec.Authentication) (err error) {
	if auth.Type, err = problem.Choose(field+".type", auth.Type, "", spec.AuthTypes); err != nil {
		return err
	}
	if auth.Type == "" {
		return problem.Invalid(field+".type", "is required")
	}
	for _, text := range []*string{
		&auth.Token, &auth.Name, &auth.Value, &auth.LoginURL, &auth.TOTPSecret, &auth.TokenPath,
		&auth.TokenURL, &auth.ClientID, &auth.ClientSecret, &auth.RefreshToken,
	} {
		*text = strings.TrimSpace(*text)
	}
	// People paste the whole header.
	auth.Token = cutLabel(auth.Token, "Bearer ")
	if auth.Type == spec.AuthCookie {
		auth.Value = cutLabel(auth.Value, "Cookie:")
	}
	if err := problem.First(checkFields(field, *auth), normaliseTOTP(field, auth), normaliseLoginOrigins(field, auth)); err != nil {
		return err
	}
	if err := normaliseSteps(field, auth); err != nil {
		return err
	}
	body := bytes.TrimSpace(spec.Unquoted(auth.Body))
	switch {
	case auth.Type == spec.AuthJSON && (!json.Valid(body) || body[0] != '{'):
		return problem.Invalid(field+".body", "must be a JSON object")
	case auth.Type == spec.AuthQuery && strings.ContainsAny(auth.Name, "?&=#"):
		return problem.Invalid(field+".name", "must be the parameter's name alone, such as api_key")
	case auth.Type != spec.AuthQuery && auth.Name != "":
		return checkHeaderName(field+".name", auth.Name)
	case auth.Type == spec.AuthCookie && !strings.Contains(auth.Value, "="):
		return problem.Invalid(field+".value", "must be NAME=VALUE, with semicolons between several cookies")
	case auth.Type.IsHTTP() && strings.Contains(auth.Username, ":"):
		return problem.Invalid(field+".username", "cannot contain a colon")
	case auth.Type == spec.AuthOAuth2 && auth.Password != "" && auth.Username == "":
		return problem.Invalid(field+".username", "is required with a password")
	}
	return nil
}

func checkFields(field string, auth spec.Authentication) error {
	takes := credentialFields[auth.Type]
	all := CredentialFields(auth.Type)
	for _, given := range []struct{ name, value string }{
		{"token", auth.Token}, {"username", auth.Username}, {"password", auth.Password}, {"name", auth.Name}, {"value", auth.Value},
		{"login_url", auth.LoginURL}, {"totp_secret", auth.TOTPSecret}, {"token_path", auth.TokenPath},
		{"body", strings.Join(strings.Fields(string(spec.Unquoted(auth.Body))), " ")}, {"login_origins", strings.Join(auth.LoginOrigins, " ")},
		{"token_url", auth.TokenURL}, {"client_id", auth.ClientID}, {"client_secret", auth.ClientSecret},
		{"scope", auth.Scope}, {"audience", auth.Audience}, {"refresh_token", auth.RefreshToken},
		{"steps", strings.Repeat(".", min(1, len(auth.Steps)))},
	} {
		name := field + "." + given.name
		switch {
		case given.value != "" && !slices.Contains(all, given.name):
			return problem.Invalid(name, "does not belong to type %s, which takes %s", auth.Type, english.List(all))
		case given.value == "" && slices.Contains(takes.required, given.name):
			return problem.Invalid(name, "is required for type %s", auth.Type)
		}
		if err := checkHeaderValue(name, given.value); err != nil {
			return err
		}
	}
	return nil
}

// normaliseTOTP accepts a secret as set-up pages show it: in groups, in lower case, or inside an otpauth URL.
func normaliseTOTP(field string, auth *spec.Authentication) error {
	if auth.TOTPSecret == "" {
		return nil
	}
	secret := strings.ToUpper(strings.NewReplacer(" ", "", "-", "", "=", "").Replace(auth.TOTPSecret))
	if u, err := url.Parse(auth.TOTPSecret); err == nil && u.Scheme == "otpauth" {
		secret = strings.ToUpper(strings.TrimRight(u.Query().Get("secret"), "="))
	} else {
		auth.TOTPSecret = secret
	}
	const shortestKey = 5
	if key, err := base32.StdEncoding.WithPadding(base32.NoPadding).DecodeString(secret); err != nil || len(key) < shortestKey {
		return problem.Invalid(field+".totp_secret",
			"must be the base32 secret or the otpauth URL that set up the second factor, not one of its codes")
	}
	return nil
}

func normaliseLoginOrigins(field string, auth *spec.Authentication) error {
	claims, err := originClaims(field+".login_origins", auth.LoginOrigins)
	auth.LoginOrigins = nil
	for _, claim := range claims {
		auth.LoginOrigins = append(auth.LoginOrigins, claim.Origin())
	}
	return err
}

func cutLabel(text, label string) string {
	if len(text) > len(label) && strings.EqualFold(text[:len(label)], label) {
		return strings.TrimSpace(text[len(label):])
	}
	return text
}
