package redact

import "assay/internal/scanner/lexicon"

var (
	secretName    = lexicon.MustPattern("credentials", "secret_name")
	secretWords   = lexicon.MustList("credentials", "secret_word")
	sessionName   = lexicon.MustPattern("credentials", "session_name")
	sessionCookie = lexicon.MustPattern("credentials", "session_cookie")
	sessionID     = lexicon.MustPattern("credentials", "session_id_cookie")
	tokenKey      = lexicon.MustPattern("credentials", "credential_storage_key")
	identityName  = lexicon.MustPattern("credentials", "identity_name")
	authHeader    = lexicon.MustPattern("credentials", "auth_header")
)

// IsSecretName reports whether a field, header or storage key holds a credential, which no template may keep.
func IsSecretName(name string) bool { return secretName.MatchString(name) || secretWords.In(name) }

// MayBeSecretName adds to IsSecretName anti-forgery tokens, any key, and passwords in other languages.
// Use it where dropping a harmless value costs little.
func MayBeSecretName(name string) bool {
	return IsSecretName(name) || lexicon.ReadName(name).Has(lexicon.Password, lexicon.Token, lexicon.Session, lexicon.Secret)
}

// IsSessionName reports whether a cookie or storage key may hold the session.
func IsSessionName(name string) bool { return sessionName.MatchString(name) }

// IsSessionCookie is IsSessionName for a finding: it leaves out the names that only may be a session's.
func IsSessionCookie(name string) bool { return sessionCookie.MatchString(name) }

// IsSessionID reports whether a cookie is the session's identifier itself, and no fact about the session.
func IsSessionID(name string) bool { return sessionID.MatchString(name) }

// IsTokenKey reports whether a storage key holds the token of a page's scripts.
func IsTokenKey(name string) bool { return tokenKey.MatchString(name) }

// IsIdentityName reports whether a value that the user gave to log in with is more than a setting.
func IsIdentityName(name string) bool { return identityName.MatchString(name) }

// IsAuthHeader reports whether a header that a page's script sets carries the session's token.
func IsAuthHeader(name string) bool { return authHeader.MatchString(name) }
