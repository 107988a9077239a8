package jsanalysis

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
)

const maxAddress = 2048

var (
	// unknownBase is a leading Placeholder, or an origin whose host is one. Both are taken for the site's own.
	unknownBase         = regexp.MustCompile(`^(?:(?:[a-z]+:|\x00:?)?//\x00(?::\x00)?|\x00)`)
	placeholderInOrigin = regexp.MustCompile(`^(?:[a-z]+:)?//[^/?#]*\x00`)
	// trailingPlaceholder is a Placeholder that ends a complete name, such as an optional query string.
	trailingPlaceholder = regexp.MustCompile(`([A-Za-z0-9])[?&]?\x00$`)
	// scheme also matches what is left of an address whose host is unknown and whose port is not.
	scheme    = regexp.MustCompile(`^[A-Za-z0-9+.-]*:`)
	webScheme = regexp.MustCompile(`^(?i:https?|wss?)://.`)
	hasLetter = regexp.MustCompile(`[A-Za-z]`)
	pathLike  = regexp.MustCompile(`^(?:https?://|\.{0,2}/[\w.])|^[\w-]+(?:/[\w\x00-]|\.(?:php|aspx?|jsp|json|html)|\?\w+=)`)
)

// addresses gives the usable addresses among t's values.
func (e *evaluator) addresses(t term) []string {
	var found []string
	for _, text := range e.texts(t) {
		if address := e.address(text); address != "" && !slices.Contains(found, address) {
			found = append(found, address)
		}
	}
	return found
}

// address tidies an evaluated string, or gives "" if it says too little or is no address.
func (e *evaluator) address(text string) string {
	text = strings.TrimSpace(text)
	if len(text) > maxAddress || text != "/" && !hasLetter.MatchString(text) {
		return ""
	}
	// A query says nothing of the address that it is added to.
	if strings.HasPrefix(text, Placeholder+"?") || strings.HasPrefix(text, Placeholder+"&") {
		return ""
	}
	text = unknownBase.ReplaceAllString(text, "")
	path, query, hasQuery := strings.Cut(text, "?")
	path = trailingPlaceholder.ReplaceAllString(path, "$1")
	if strings.ContainsAny(path, "<>\"\\\r\n\t") || strings.HasPrefix(path, Placeholder) || placeholderInOrigin.MatchString(path) ||
		scheme.MatchString(path) && !webScheme.MatchString(path) {
		return ""
	}
	if !hasQuery {
		return path
	}
	return withQuery(path, e.fillPairs(query))
}

// isOwnAddress recognises the address of the script's page, also with its query cut off.
func (e *evaluator) isOwnAddress(t term) bool {
	return slices.ContainsFunc(e.resolve(t), func(value term) bool {
		if cut := value.owner().callee(); cut.name() == "split" {
			value = cut.owner()
		}
		return value.owner().name() == "location" && (value.name() == "pathname" || value.name() == "href")
	})
}

// appended joins heads, which end in last, and tails. After the page's own address, a query needs no base.
func (e *evaluator) appended(heads []string, last term, tails []string) []string {
	if strings.HasPrefix(tails[0], "?") && strings.Trim(heads[0], Placeholder+"/") == "" && e.isOwnAddress(last) {
		return tails
	}
	return e.join(heads, tails)
}

// fillPairs puts an example into each unknown value of name=value pairs, and drops unknown pairs.
func (e *evaluator) fillPairs(pairs string) string {
	var filled []string
	for pair := range strings.SplitSeq(pairs, "&") {
		name, value, _ := strings.Cut(pair, "=")
		if name == "" || strings.Contains(name, Placeholder) {
			continue
		}
		if strings.Contains(value, Placeholder) {
			if value != Placeholder {
				value = strings.TrimSuffix(value, Placeholder)
			}
			pair = name + "=" + strings.ReplaceAll(value, Placeholder, url.QueryEscape(example(name, e.marker)))
		}
		filled = append(filled, pair)
	}
	return strings.Join(filled, "&")
}

func withQuery(address, query string) string {
	switch {
	case query == "":
		return address
	case strings.Contains(address, "?"):
		return address + "&" + query
	default:
		return address + "?" + query
	}
}

// joinURL appends an address to a client's base address, as HTTP libraries do.
func joinURL(base, address string) string {
	if base == "" || webScheme.MatchString(address) {
		return address
	}
	return strings.TrimRight(base, "/") + "/" + strings.TrimLeft(address, "/")
}

// resolveURL resolves an address as the URL constructor does, keeping its Placeholders.
func resolveURL(base, address string) string {
	parsed, err := url.Parse(base)
	switch {
	case err != nil || parsed.Host == "" || webScheme.MatchString(address):
		return address
	case strings.HasPrefix(address, "/"):
		return parsed.Scheme + "://" + parsed.Host + address
	default:
		return joinURL(parsed.ResolveReference(&url.URL{Path: "."}).String(), address)
	}
}
