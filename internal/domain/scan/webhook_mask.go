package scan

import (
	_ "embed"
	"net/url"
	"regexp"
	"strings"
)

const mask = "***"

// secretWords, one to a line, mark a query parameter as a credential wherever they stand in its name.
//
//go:embed secret_names.txt
var secretWords string

var (
	// hookHosts give out addresses that are credentials, however short their paths.
	hookHosts = regexp.MustCompile(
		`(?i)(^|\.)(hooks\.slack\.com|hooks\.zapier\.com|discord(app)?\.com|webhook\.office\.com|maker\.ifttt\.com)\.?$`)
	secretName = regexp.MustCompile("(?i)" + strings.Join(strings.Fields(secretWords), "|"))
	// randomText matches a run that is too long for a word, and text with more digits or capitals than a name has.
	randomText = regexp.MustCompile(`[[:alnum:]]{16}|([0-9A-Z].*){4}`)
)

func looksRandom(text string) bool { return len(text) >= 16 && randomText.MatchString(text) }

// maskURL hides the parts of a valid address that look like credentials, and gives a plain one back as it is.
func maskURL(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return mask
	}
	hidden := false
	hide := func(text string, secret bool) string {
		if text == "" || !secret && !looksRandom(text) {
			return text
		}
		hidden = true
		return mask
	}
	shown := parsed.Scheme + "://"
	if parsed.User != nil {
		shown += hide(parsed.User.String(), true) + "@"
	}
	segments := strings.Split(parsed.EscapedPath(), "/")
	for i, segment := range segments {
		segments[i] = hide(segment, i > 1 && hookHosts.MatchString(parsed.Hostname()))
	}
	shown += parsed.Host + strings.Join(segments, "/")
	separator := "?"
	for pair := range strings.FieldsFuncSeq(parsed.RawQuery, func(r rune) bool { return r == '&' }) {
		name, value, named := strings.Cut(pair, "=")
		if shown += separator + hide(name, false); named {
			shown += "=" + hide(value, secretName.MatchString(name))
		}
		separator = "&"
	}
	if parsed.Fragment != "" {
		shown += "#" + hide(parsed.EscapedFragment(), false)
	}
	if !hidden {
		return address
	}
	return shown
}
