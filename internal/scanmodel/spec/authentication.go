package spec

import (
	"cmp"
	"encoding/json"
	"strings"
)

// AuthType names a way of presenting credentials.
type AuthType string

// The authentication types.
const (
	AuthBearer  AuthType = "bearer"
	AuthBasic   AuthType = "basic"
	AuthHeader  AuthType = "header"
	AuthCookie  AuthType = "cookie"
	AuthQuery   AuthType = "query"
	AuthDigest  AuthType = "digest"
	AuthNTLM    AuthType = "ntlm"
	AuthForm    AuthType = "form"
	AuthJSON    AuthType = "json"
	AuthOAuth2  AuthType = "oauth2"
	AuthBrowser AuthType = "browser"
)

// AuthTypes lists every authentication type.
var AuthTypes = []AuthType{
	AuthBearer, AuthBasic, AuthHeader, AuthCookie, AuthForm, AuthJSON, AuthOAuth2, AuthBrowser, AuthQuery, AuthDigest, AuthNTLM,
}

// LogsIn reports whether the scan gets its session by itself, and so can get another.
func (t AuthType) LogsIn() bool {
	return t == AuthForm || t == AuthJSON || t == AuthOAuth2 || t == AuthBrowser
}

// IsHTTP reports whether it is HTTP's own authentication by password, which a browser repeats once it has been entered.
func (t AuthType) IsHTTP() bool { return t == AuthBasic || t == AuthDigest || t == AuthNTLM }

// Authentication holds the credentials used against the target.
type Authentication struct {
	Type     AuthType `json:"type" enum:"bearer,basic,header,cookie,form,json,oauth2,browser,query,digest,ntlm"`
	Token    string   `json:"token,omitempty" doc:"For bearer."`
	Username string   `json:"username,omitempty" doc:"For basic, digest, ntlm, form and browser, and for oauth2's password grant."`
	Password string   `json:"password,omitempty" doc:"As username."`
	Name     string   `json:"name,omitempty" doc:"For header: the header's name. For query: the parameter's. For json: a header that takes the token, in place of Authorization: Bearer."`
	Value    string   `json:"value,omitempty" doc:"For header and query: its value, not encoded. For cookie: a Cookie header's value, such as a=1; b=2."`

	LoginURL   string          `json:"login_url,omitempty" doc:"For form and browser: the login page, by default the target. For json: where body is posted. It may be a path."`
	TOTPSecret string          `json:"totp_secret,omitempty" doc:"For form and browser: the base32 secret, or the otpauth URL, of a second factor."`
	Body       json.RawMessage `json:"body,omitempty" doc:"For json: the object to post."`
	TokenPath  string          `json:"token_path,omitempty" doc:"For json: where the reply has the token, such as data.token. Without it, a usual name or a cookie is looked for."`

	Steps []BrowserStep `json:"steps,omitempty" doc:"For browser: what to do from login_url on, as assay login --record saves it."`

	TokenURL     string `json:"token_url,omitempty" doc:"For oauth2."`
	ClientID     string `json:"client_id,omitempty" doc:"For oauth2."`
	ClientSecret string `json:"client_secret,omitempty" doc:"For oauth2."`
	Scope        string `json:"scope,omitempty" doc:"For oauth2: scopes, with spaces between them."`
	Audience     string `json:"audience,omitempty" doc:"For oauth2."`
	RefreshToken string `json:"refresh_token,omitempty" doc:"For oauth2's refresh token grant."`

	LoginOrigins []string `json:"login_origins,omitempty" doc:"Origins of an identity provider. They must be permitted, are visited to log in, and are never probed."`
}

// Role is the privilege that a user is meant to have.
type Role string

// The roles.
const (
	RoleUser  Role = "user"
	RoleAdmin Role = "admin"
)

// RoleNamed gives the canonical form of a role, which may be the application's own name for one.
func RoleNamed(name string) Role {
	return Role(cmp.Or(strings.ToLower(strings.TrimSpace(name)), string(RoleUser)))
}

// IsOrdinary reports whether the role is known to have no wider rights. An application's own may have any.
func (r Role) IsOrdinary() bool { return r == RoleUser || r == "" }

// The names of the two users that are not among a scan's identities.
const (
	// Primary is the user of Scan.Authentication.
	Primary = "primary"
	// Anonymous has no credentials.
	Anonymous = "anonymous"
)

// Identity is a further user of the target.
type Identity struct {
	Name           string         `json:"name" doc:"Shown in the surface and in findings."`
	Role           Role           `json:"role,omitempty" default:"user" doc:"user, admin, or the application's own name for a role, such as manager."`
	Authentication Authentication `json:"authentication"`
}
