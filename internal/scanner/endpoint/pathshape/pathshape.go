// Package pathshape folds the addresses of like records into one route.
package pathshape

import (
	"net/url"
	"regexp"
	"strings"

	"assay/internal/scanner/lexicon"
)

// Variable stands in a route for a segment that varies.
const Variable = "{id}"

var (
	numberOrDate = regexp.MustCompile(`^-?\d+(?:[-_.:T]\d+)*Z?$`)
	uuid         = regexp.MustCompile(`^(?i)[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)
	hexadecimal  = regexp.MustCompile(`^(?i)[0-9a-f]{8,}$`)
	// An opaque token may have a type prefix, as in cus_9s6XKzkNRiz8i3.
	opaqueToken = regexp.MustCompile(`^(?:[a-z]{1,8}[-_])?([0-9A-Za-z]{12,})$`)
	// A signed token is JSON in base64, with its signature after dots.
	signedToken  = regexp.MustCompile(`^eyJ[\w-]{16,}(?:\.[\w-]+)*={0,2}$`)
	numberedSlug = regexp.MustCompile(`^\d+-[\pL][\pL\d-]*$`)
	numberedName = regexp.MustCompile(`^([\pL][\pL_-]*[-_])\d+$`)
	digitRun     = regexp.MustCompile(`\d+`)
	extension    = regexp.MustCompile(`\.[A-Za-z][A-Za-z0-9]{1,4}$`)
	monthName    = lexicon.MustPattern("surface", "month_name")
)

// Of folds a path into its route. It looks at nothing but the path, so the
// result cannot depend on what else a crawl has seen.
func Of(path string) string {
	segments := strings.Split(path, "/")
	for i, segment := range segments {
		segment, _, _ = strings.Cut(segment, ";")
		if i > 0 && segments[i-1] == Variable && monthName.MatchString(segment) {
			segments[i] = Variable
		} else {
			segments[i] = OfValue(segment)
		}
	}
	return strings.Join(segments, "/")
}

// OfValue folds one path segment or parameter value: numbers, dates, UUIDs,
// hashes and opaque tokens become {id}, and words stay.
func OfValue(value string) string {
	suffix := extension.FindString(value)
	stem := strings.TrimSuffix(value, suffix)
	if decoded, err := url.PathUnescape(stem); err == nil {
		stem = decoded
	}
	if isIdentifier(stem) {
		return Variable + suffix
	}
	if m := numberedName.FindStringSubmatch(stem); m != nil {
		return url.PathEscape(m[1]) + Variable + suffix
	}
	return value
}

func isIdentifier(text string) bool {
	if numberOrDate.MatchString(text) || uuid.MatchString(text) || numberedSlug.MatchString(text) || signedToken.MatchString(text) {
		return true
	}
	if hexadecimal.MatchString(text) {
		return len(text) >= 12 || digitRun.MatchString(text)
	}
	// One run of digits is common in a name, such as oauth2callback.
	m := opaqueToken.FindStringSubmatch(text)
	return m != nil && len(digitRun.FindAllString(m[1], 2)) == 2
}

// IsID reports whether a segment or a value varies from record to record.
func IsID(value string) bool { return strings.Contains(OfValue(value), Variable) }
