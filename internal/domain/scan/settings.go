package scan

import (
	"maps"
	"slices"
	"strings"

	"assay/internal/domain/target"
	"assay/internal/platform/lists"
	"assay/internal/scanmodel/catalog"
	"assay/internal/scanmodel/spec"
)

// Settings is a configuration less its secrets. Where a text repeats one, that is masked.
type Settings struct {
	Target         string            `json:"target"`
	Mode           spec.Mode         `json:"mode" enum:"quick,standard,deep"`
	Type           spec.Type         `json:"type" enum:"web,api,network,full"`
	Name           string            `json:"name,omitempty"`
	Project        string            `json:"project,omitempty"`
	Authentication *LoginSettings    `json:"authentication,omitempty"`
	Identities     []UserSettings    `json:"identities,omitempty"`
	APIDescription *SourceSettings   `json:"api_description,omitempty"`
	Scope          spec.Scope        `json:"scope"`
	Instructions   string            `json:"instructions,omitempty"`
	Rules          []spec.Rule       `json:"rules,omitempty"`
	Writes         spec.Writes       `json:"writes,omitempty" enum:"none,careful,all"`
	AllowWrites    []string          `json:"allow_writes,omitempty"`
	Checks         catalog.Selection `json:"checks"`
	Limits         spec.Limits       `json:"limits"`
	TLS            TLSSettings       `json:"tls"`
	Webhooks       []string          `json:"webhooks,omitempty" doc:"Their addresses, masked."`
	Sealed         []string          `json:"sealed" doc:"The fields that are stored and never shown, such as authentication.password."`
}

// LoginSettings is the part of an authentication that is no secret.
type LoginSettings struct {
	Type         spec.AuthType `json:"type"`
	Name         string        `json:"name,omitempty"`
	LoginURL     string        `json:"login_url,omitempty"`
	TokenPath    string        `json:"token_path,omitempty"`
	TokenURL     string        `json:"token_url,omitempty"`
	Scope        string        `json:"scope,omitempty"`
	Audience     string        `json:"audience,omitempty"`
	LoginOrigins []string      `json:"login_origins,omitempty"`
}

// UserSettings is the same of a further user.
type UserSettings struct {
	Name           string        `json:"name"`
	Role           spec.Role     `json:"role"`
	Authentication LoginSettings `json:"authentication"`
}

// SourceSettings is the same of an API description.
type SourceSettings struct {
	URL string `json:"url,omitempty"`
}

// TLSSettings is the same of the certificates.
type TLSSettings struct {
	Insecure bool `json:"insecure,omitempty"`
}

// masker hides a request's secrets in its texts and addresses.
type masker func(string) string

func (r stored) masker(scanner Scanner) masker {
	return scanner.Redactor(r.credentials(), nil, scanner.Plan(r.Instructions).Secrets())
}

func (hide masker) address(text string) string {
	if text == "" {
		return ""
	}
	return hide(strings.TrimPrefix(maskURL(text), "://")) // which a path gets
}

func (hide masker) login(a spec.Authentication) LoginSettings {
	return LoginSettings{Type: a.Type, Name: a.Name, LoginURL: hide.address(a.LoginURL), TokenPath: a.TokenPath,
		TokenURL: hide.address(a.TokenURL), Scope: a.Scope, Audience: a.Audience, LoginOrigins: a.LoginOrigins}
}

// target leaves the origin readable, as a scan's row does.
func (hide masker) target(text string) string {
	if addresses, err := target.ParseAddress("target", text); err == nil && len(addresses) == 1 {
		return addresses[0].Origin() + hide(addresses[0].Rest)
	}
	return hide(text)
}

// Settings leaves out the secrets.
func (c Configuration) Settings() Settings {
	r, hide := c.request, c.request.masker(c.scanner)
	shown := Settings{
		Target: hide.target(r.Target), Mode: r.Mode, Type: r.Type, Name: hide(r.Name), Project: r.Project,
		Scope:        spec.Scope{Include: lists.Map(r.Scope.Include, hide), Exclude: lists.Map(r.Scope.Exclude, hide), Origins: r.Scope.Origins},
		Instructions: hide(r.Instructions), Writes: r.Writes, AllowWrites: lists.Map(r.AllowWrites, hide), Checks: r.Checks, Limits: r.Limits,
		TLS: TLSSettings{Insecure: r.TLS.Insecure}, Sealed: append([]string{}, slices.Sorted(maps.Keys(r.sealedFields()))...),
		Rules: hide.rules(r.Rules), Webhooks: lists.Map(r.Webhooks, func(w WebhookRequest) string { return maskURL(w.URL) }),
	}
	if r.Authentication != nil {
		shown.Authentication = new(hide.login(*r.Authentication))
	}
	for _, user := range r.Identities {
		shown.Identities = append(shown.Identities, UserSettings{user.Name, user.Role, hide.login(user.Authentication)})
	}
	if r.APIDescription != nil {
		shown.APIDescription = &SourceSettings{URL: hide.address(r.APIDescription.URL)}
	}
	return shown
}

// Origin is the target's.
func (c Configuration) Origin() string { return c.request.start().Origin() }

// start is for a request whose target has been checked.
func (r *Request) start() target.Address {
	addresses, err := target.ParseAddress("target", r.Target)
	if err != nil {
		return target.Address{}
	}
	return addresses[0]
}
