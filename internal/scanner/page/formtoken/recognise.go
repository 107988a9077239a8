package formtoken

import (
	"regexp"
	"strings"

	"assay/internal/scanner/lexicon"
	"assay/internal/scanner/page/prefilter"
)

// StatusExpired is what some frameworks answer to a missing token.
const StatusExpired = 419

// Shortest is the least length of a token. A shorter value is a flag or a word.
const Shortest = 8

var (
	cookieName = lexicon.MustPattern("credentials", "forgery_cookie")
	headerName = lexicon.MustPattern("credentials", "forgery_header")
	metaLabel  = lexicon.MustPattern("credentials", "forgery_meta_label")
	rejection  = lexicon.MustPattern("credentials", "forgery_rejection")
	script     = regexp.MustCompile(`(?is)<script.*?</script>`)
)

// Is reports whether a hidden field or a parameter looks like a token.
func Is(name, value string) bool { return len(value) >= Shortest && IsName(name) }

// IsName reports whether a field is named like a token.
func IsName(name string) bool { return lexicon.ReadName(name).Has(lexicon.Token) }

// IsMeta is Is for a meta element. One such as csrf-param only says what the token is called.
func IsMeta(name, content string) bool { return Is(name, content) && !metaLabel.MatchString(name) }

// IsHeader reports whether a header carries a token. The word "token" is too little here, since sessions use it too.
func IsHeader(name string) bool { return headerName.MatchString(name) }

// IsCookie reports whether a cookie surely holds a token and no session, so that its value need not be redacted.
func IsCookie(name string) bool { return cookieName.MatchString(name) }

// echoHeaders are by the cookie's name in lower case.
var echoHeaders = map[string]string{
	"xsrf-token": "X-Xsrf-Token",
	"_xsrf":      "X-Xsrftoken",
	"csrftoken":  "X-Csrftoken",
	"csrf-token": "X-Csrf-Token",
	"csrf_token": "X-Csrf-Token",
	"csrf":       "X-Csrf-Token",
}

// HeaderFor gives the header in which a common framework's scripts repeat a cookie's token, or "".
func HeaderFor(cookie string) string {
	return echoHeaders[strings.TrimPrefix(strings.TrimPrefix(strings.ToLower(cookie), "__host-"), "__secure-")]
}

// IsRejection reports whether a page says that a token was missing or wrong.
// Scripts do not count, since any page may hold that message for later use.
func IsRejection(body []byte) bool {
	return prefilter.MatchesPhrase(rejection, string(script.ReplaceAll(body, nil)))
}

var (
	tokenCharacters = regexp.MustCompile(`^[\w+/=.:-]{8,}$`)
	// mixed is what no word, number or date has.
	mixed = regexp.MustCompile(`\d\pL|\pL\d|\pL\p{Lu}`)
)

// MayBe reports whether a page's value could be a token under a name that Is does not know, or a token's placeholder.
func MayBe(value string) bool { return tokenCharacters.MatchString(value) && mixed.MatchString(value) }
