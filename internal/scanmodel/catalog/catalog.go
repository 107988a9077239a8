// Package catalog names the checks, for those parts of the service that link none. A test of scanner/checks keeps it true.
package catalog

import "slices"

// Family is a group of classes.
type Family string

// The families.
const (
	Injection      Family = "injection"
	Authentication Family = "authentication"
	AccessControl  Family = "access_control"
	ClientSide     Family = "client_side"
	Configuration  Family = "configuration"
	BusinessLogic  Family = "business_logic"
)

// Entry has the three names by which a check can be chosen.
type Entry struct {
	Family Family `json:"family" enum:"injection,authentication,access_control,client_side,configuration,business_logic"`
	Class  string `json:"class" doc:"The line of coverage that the check counts under."`
	Check  string `json:"check"`
}

func (e Entry) names() []string { return []string{string(e.Family), e.Class, e.Check} }

// All lists the checks by family and class.
func All() []Entry { return slices.Clone(entries) }

var entries = []Entry{
	{Injection, "command_injection", "command-injection"},
	{Injection, "code_injection", "code-injection"},
	{Injection, "template_injection", "template-injection"},
	{Injection, "sql_injection", "sql-injection"},
	{Injection, "nosql_injection", "nosql-injection"},
	{Injection, "xxe", "xxe"},
	{Injection, "xxe", "xxe-in-value"},
	{Injection, "path_traversal", "path-traversal"},
	{Injection, "xpath_injection", "xpath-injection"},
	{Injection, "ldap_injection", "ldap-injection"},
	{Injection, "header_injection", "header-injection"},
	{Injection, "file_upload", "upload-execution"},
	{Injection, "file_upload", "upload-path"},
	{Injection, "file_upload", "upload-active-content"},

	{Authentication, "broken_authentication", "login-bypass"},
	{Authentication, "broken_authentication", "unchecked-credential"},
	{Authentication, "broken_authentication", "redirect-leak"},
	{Authentication, "broken_authentication", "account-enumeration"},
	{Authentication, "jwt", "jwt-signature"},
	{Authentication, "jwt", "jwt-weak-secret"},
	{Authentication, "jwt", "jwt-expiry"},
	{Authentication, "password_reset", "reset-token-leak"},
	{Authentication, "password_reset", "reset-poisoning"},
	{Authentication, "password_reset", "reset-token-reuse"},
	{Authentication, "mfa_bypass", "mfa-skipped"},
	{Authentication, "mfa_bypass", "mfa-code-reuse"},
	{Authentication, "oauth_oidc", "oauth-redirect"},
	{Authentication, "oauth_oidc", "oauth-client"},
	{Authentication, "oauth_oidc", "oauth-code-reuse"},
	{Authentication, "session_management", "predictable-session"},
	{Authentication, "session_management", "session-fixation"},
	{Authentication, "session_management", "session-in-url"},
	{Authentication, "session_management", "session-after-logout"},
	{Authentication, "session_management", "login-cookie-flags"},

	{AccessControl, "ssrf", "ssrf"},
	{AccessControl, "idor", "idor"},
	{AccessControl, "idor", "idor-write"},
	{AccessControl, "function_level_access_control", "function-level-access"},
	{AccessControl, "privilege_escalation", "role-tampering"},
	{AccessControl, "privilege_escalation", "mass-assignment"},
	{AccessControl, "forced_browsing", "forced-browsing"},
	{AccessControl, "cors", "cors"},
	{AccessControl, "csrf", "csrf"},
	{AccessControl, "excessive_data_exposure", "excessive-data"},
	{AccessControl, "missing_authentication", "missing-authentication"},
	{AccessControl, "old_api_versions", "old-api-version"},
	{AccessControl, "resource_consumption", "unbounded-page-size"},

	{ClientSide, "stored_xss", "stored-xss"},
	{ClientSide, "reflected_xss", "reflected-xss"},
	{ClientSide, "dom_xss", "dom-xss"},
	{ClientSide, "post_message", "post-message"},
	{ClientSide, "open_redirect", "open-redirect"},
	{ClientSide, "client_side_redirect", "script-redirect"},
	{ClientSide, "websocket_security", "websocket-origin"},
	{ClientSide, "websocket_security", "websocket-authentication"},
	{ClientSide, "client_side_storage", "client-side-storage"},

	{Configuration, "exposed_files", "exposed-file"},
	{Configuration, "exposed_secrets", "exposed-secret"},
	{Configuration, "exposed_services", "unprotected-service"},
	{Configuration, "vulnerable_components", "vulnerable-component"},
	{Configuration, "directory_listing", "directory-listing"},
	{Configuration, "verbose_errors", "verbose-error"},
	{Configuration, "graphql_introspection", "graphql-introspection"},
	{Configuration, "cleartext_services", "cleartext-service"},
	{Configuration, "tls", "weak-tls"},
	{Configuration, "tls", "tls-certificate"},
	{Configuration, "https", "https-protocol"},
	{Configuration, "https", "https-certificate"},
	{Configuration, "clickjacking", "clickjacking"},
	{Configuration, "csp", "csp"},
	{Configuration, "cookie_flags", "cookie-flags"},
	{Configuration, "security_headers", "hsts"},
	{Configuration, "security_headers", "referrer-policy"},

	{BusinessLogic, "business_logic", "logic-other-user"},
	{BusinessLogic, "business_logic", "logic-own-record"},
	{BusinessLogic, "business_logic", "logic-forbidden-field"},
	{BusinessLogic, "business_logic", "logic-tampered-value"},
	{BusinessLogic, "business_logic", "logic-out-of-range"},
	{BusinessLogic, "business_logic", "logic-skipped-step"},
	{BusinessLogic, "business_logic", "logic-repeated-step"},
	{BusinessLogic, "business_logic", "logic-late-step"},
	{BusinessLogic, "business_logic", "logic-total-limit"},
	{BusinessLogic, "business_logic", "logic-concurrent-requests"},
}
