package dashboard

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"assay/internal/domain/scan"
	"assay/internal/platform/problem"
	"assay/internal/scanmodel/catalog"
	"assay/internal/scanmodel/spec"
)

// formIdentities is enough for two more users and an administrator.
const formIdentities = 3

// loginForm is the fields of one user's credentials, whose names begin with Prefix.
type loginForm struct {
	form   scanForm
	Prefix string
}

// Types names the kinds of login that take a field.
func (loginForm) Types(field string) string {
	var types []string
	for _, kind := range spec.AuthTypes {
		if slices.Contains(scan.CredentialFields(kind), field) {
			types = append(types, string(kind))
		}
	}
	return strings.Join(types, " ")
}

// Field begins one of them.
func (f loginForm) Field(name, label string) Field { return f.form.Field(f.Prefix+"."+name, label) }

// Login is for the template of that name.
func (f scanForm) Login(prefix string) loginForm { return loginForm{f, prefix} }

func identityPrefix(i int) string { return fmt.Sprintf("identities[%d]", i) }

// scanPage is the data of the form for a new scan, which may start from an earlier one.
type scanPage struct {
	Form     scanForm
	SourceID string
}

func showScanForm(c *call) (reply, error) {
	return show("scan-new", "New scan", scanPage{Form: scanFormOf(c, scan.Settings{})}), nil
}

func createScan(c *call) (reply, error) {
	request, err := postedScan(c)
	if err != nil {
		return nil, err
	}
	created, err := c.Scans.Create(c.ctx, c.caller, request)
	return redirect("/scans/" + created.ID), atFormsIdentity(c, err)
}

func postedScan(c *call) (scan.Request, error) {
	request := scan.Request{
		Target: c.posted("target"), Name: c.posted("name"), Mode: spec.Mode(c.posted("mode")), Type: spec.Type(c.posted("type")),
		Application: c.posted("application"), Project: c.posted("project"), Instructions: c.posted("instructions"),
		Writes:      spec.Writes(c.posted("writes")),
		AllowWrites: c.lines("allow_writes"), DryRun: c.ticked("dry_run"),
		Checks: catalog.Selection{Include: c.names("checks.include"), Exclude: c.names("checks.exclude")},
		Scope:  spec.Scope{Include: c.lines("scope.include"), Exclude: c.lines("scope.exclude"), Origins: c.lines("scope.origins")},
		TLS: spec.TLS{
			Insecure: c.ticked("tls.insecure"), ClientCertPEM: c.posted("tls.client_cert_pem"), ClientKeyPEM: c.posted("tls.client_key_pem"),
		},
		Authentication: postedLogin(c, "authentication"),
	}
	if address := c.posted("api_description.url"); address != "" {
		request.APIDescription = &spec.APIDescription{URL: address}
	}
	var rate, identities, headers, rules error
	request.Rules, rules = postedRules(c)
	request.Limits.RequestsPerSecond, rate = c.number("limits.requests_per_second")
	request.Identities, identities = postedIdentities(c)
	request.Headers, headers = postedHeaders(c)
	return request, problem.First(rate, identities, headers, rules)
}

// atFormsIdentity renumbers a refusal's user as in the form, where earlier ones may be empty.
func atFormsIdentity(c *call, err error) error {
	refusal, refused := errors.AsType[*problem.Error](err)
	for slot, sent := 0, 0; refused && slot < scan.MaxIdentities; slot++ {
		if postedLogin(c, identityPrefix(slot)+".authentication") == nil {
			continue
		}
		if rest, named := strings.CutPrefix(refusal.Details.Field, identityPrefix(sent)); named {
			return problem.Invalid(identityPrefix(slot)+rest, "%s", refusal.Details.Reason)
		}
		sent++
	}
	return err
}

// postedLogin gives nil for no login. It reads only the fields of the chosen kind, since the others are hidden and may be stale.
func postedLogin(c *call, prefix string) *spec.Authentication {
	auth := spec.Authentication{Type: spec.AuthType(c.posted(prefix + ".type"))}
	if auth.Type == "" {
		return nil
	}
	texts := map[string]*string{
		"token": &auth.Token, "username": &auth.Username, "password": &auth.Password, "name": &auth.Name, "value": &auth.Value,
		"login_url": &auth.LoginURL, "totp_secret": &auth.TOTPSecret, "token_path": &auth.TokenPath, "token_url": &auth.TokenURL,
		"client_id": &auth.ClientID, "client_secret": &auth.ClientSecret, "scope": &auth.Scope, "audience": &auth.Audience,
		"refresh_token": &auth.RefreshToken,
	}
	for _, field := range scan.CredentialFields(auth.Type) {
		switch name := prefix + "." + field; field {
		case "login_origins":
			auth.LoginOrigins = append([]string{}, c.names(name)...)
		case "steps": // The form has no field for them.
		case "body":
			if body := c.posted(name); body != "" {
				auth.Body, _ = json.Marshal(body) // A string always encodes, and the service reads the JSON in it.
			}
		default:
			*texts[field] = c.request.PostForm.Get(name)
		}
	}
	return &auth
}

func postedIdentities(c *call) (identities []spec.Identity, _ error) {
	for i := range scan.MaxIdentities {
		prefix := identityPrefix(i)
		name, auth := c.posted(prefix+".name"), postedLogin(c, prefix+".authentication")
		switch {
		case auth == nil && name != "":
			return nil, problem.Invalid(prefix+".authentication.type", "is required for a user who has a name")
		case auth != nil:
			identities = append(identities, spec.Identity{Name: name, Role: spec.Role(c.posted(prefix + ".role")), Authentication: *auth})
		}
	}
	return identities, nil
}

func postedHeaders(c *call) (map[string]string, error) {
	headers := map[string]string{}
	for _, line := range c.lines("headers") {
		name, value, hasValue := strings.Cut(line, ":")
		if !hasValue {
			return nil, problem.Invalid("headers", "must have NAME: VALUE on each line")
		}
		headers[strings.TrimSpace(name)] = strings.TrimSpace(value)
	}
	return headers, nil
}
