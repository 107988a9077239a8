// Package urlscan finds addresses in the small languages of the web: prose,
// style sheets, lists of images and headers. It gives them as written.
package urlscan

import (
	"cmp"
	"encoding/base64"
	"regexp"
	"strings"

	"assay/internal/scanner/endpoint"
)

const maxPerStyleSheet = 2000

var (
	inText      = regexp.MustCompile("(?:\\bhttps?://[\\w.\\[\\]:-]+|(?:^|[\\s(\\[\"'=>])\\.{0,2}/[A-Za-z_])[^\\s<>\"'`)\\]{}|\\\\^]*")
	whole       = regexp.MustCompile(`^(?:https?://\w|\.{0,2}/[\w.~%]|//\w)[^\s<>{}]*$|^[\w./-]+\.(?:php|aspx?|jsp|html?)(?:\?\S*)?$`)
	styleURL    = regexp.MustCompile(`(?i)(@import\s*)?url\(\s*(?:"([^"]*)"|'([^']*)'|([^\s()]*))\s*\)|(@import)\s*(?:"([^"]*)"|'([^']*)')`)
	refreshURL  = regexp.MustCompile(`(?i)^\s*[\d.]*\s*[;,]\s*(?:url\s*=\s*)?["']?([^"']+)`)
	linkTarget  = regexp.MustCompile(`<([^<>]*)>([^<]*)`)
	relation    = regexp.MustCompile(`(?i)\brel\s*=\s*(?:"([^"]*)"|([\w-]+))`)
	percentByte = regexp.MustCompile(`%[0-9a-fA-F]{2}`)
)

// IsAddress reports whether the whole of text looks like an address.
func IsAddress(text string) bool { return whole.MatchString(text) }

// InText gives up to limit URLs and paths that stand in prose.
func InText(text string, limit int) []string {
	if limit <= 0 || !strings.Contains(text, "/") {
		return nil
	}
	found := inText.FindAllString(text, limit)
	for i, address := range found {
		found[i] = strings.TrimRight(strings.TrimLeft(address, " \t\r\n\f([\"'=>"), ".,;:!?")
	}
	return found
}

// InStyle gives the files that CSS uses, and the style sheets that it imports.
func InStyle(css string) (files, imports []string) {
	for _, m := range styleURL.FindAllStringSubmatch(css, maxPerStyleSheet) {
		switch address := cmp.Or(m[2], m[3], m[4], m[6], m[7]); {
		case address == "" || address[0] == '#':
		case m[1] != "" || m[5] != "":
			imports = append(imports, address)
		default:
			files = append(files, address)
		}
	}
	return files, imports
}

// InSourceSet gives the candidates of a srcset attribute, whose addresses may hold commas.
func InSourceSet(list string) []string {
	var found []string
	for {
		if list = strings.TrimLeft(list, " \t\r\n\f,"); list == "" {
			return found
		}
		end := strings.IndexAny(list, " \t\r\n\f")
		if end < 0 {
			end = len(list)
		}
		address := list[:end]
		found, list = append(found, strings.TrimRight(address, ",")), list[end:]
		if !strings.HasSuffix(address, ",") {
			_, list, _ = strings.Cut(list, ",")
		}
	}
}

// InPolicy gives the addresses to which a Content-Security-Policy has reports sent.
func InPolicy(policy string) []string {
	var found []string
	for directive := range strings.SplitSeq(policy, ";") {
		if words := strings.Fields(directive); len(words) > 1 && strings.EqualFold(words[0], "report-uri") {
			found = append(found, words[1:]...)
		}
	}
	return found
}

// InRefresh gives the target of a Refresh header, or "".
func InRefresh(value string) string {
	if m := refreshURL.FindStringSubmatch(value); m != nil {
		return m[1]
	}
	return ""
}

// Related is one entry of a Link header.
type Related struct{ Address, Relation string }

// InLinkHeader gives the entries of a Link header.
func InLinkHeader(value string) []Related {
	var found []Related
	for _, m := range linkTarget.FindAllStringSubmatch(value, -1) {
		entry := Related{Address: m[1]}
		if rel := relation.FindStringSubmatch(m[2]); rel != nil {
			entry.Relation = rel[1] + rel[2]
		}
		found = append(found, entry)
	}
	return found
}

// Data gives the media type, in lower case, and the content of a data: URL.
func Data(address string) (mediaType, content string, ok bool) {
	const scheme = "data:"
	if len(address) < len(scheme) || !strings.EqualFold(address[:len(scheme)], scheme) {
		return "", "", false
	}
	head, content, _ := strings.Cut(address[len(scheme):], ",")
	head = strings.ToLower(head)
	mediaType, _, _ = strings.Cut(head, ";")
	content = percentByte.ReplaceAllStringFunc(content, endpoint.Unescape)
	if strings.HasSuffix(head, ";base64") {
		decoded, _ := base64.RawStdEncoding.DecodeString(strings.TrimRight(content, "=")) // What precedes an error is still worth reading.
		content = string(decoded)
	}
	return mediaType, content, true
}
