package spec

import "slices"

// Proxy is what a scan knows of the operator's proxy. Its address and credentials stay with the dialer.
type Proxy struct {
	// CAPEM holds the authorities with which it signs when it intercepts TLS, or is "".
	CAPEM string
}

// ProxyConflict names a field of the request whose results the scan's proxy could falsify, and says why. Both are "" if there is none.
func (s Scan) ProxyConflict() (field, reason string) {
	const cannot = "cannot be used through the operator's proxy, "
	const ntlm = "ntlm " + cannot + "which may share a logged-in connection between users: " +
		"let the proxy log in and leave this out, or scan without the proxy"
	switch {
	case s.Proxy == nil:
	case s.Type == Network || s.Type == Full:
		return "type", string(s.Type) + " " + cannot + "which may answer for every port: use type web or api, or scan without the proxy"
	case s.TLS.ClientCertPEM != "":
		return "tls.client_cert_pem", cannot + "at which TLS may end: give the certificate to the proxy instead, or scan without the proxy"
	case s.Authentication != nil && s.Authentication.Type == AuthNTLM:
		return "authentication.type", ntlm
	case slices.ContainsFunc(s.Identities, func(user Identity) bool { return user.Authentication.Type == AuthNTLM }):
		return "identities", "of type " + ntlm
	}
	return "", ""
}
