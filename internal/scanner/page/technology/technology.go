// Package technology names what a site is built with. A name comes from our own
// table and a version is digits and dots, so no text of the target's gets through.
package technology

import (
	_ "embed"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"assay/internal/scanner/page/signature"
)

const (
	versionPattern = `(\d{1,4}(?:\.\d{1,6}){0,3})`
	// bannerLength is how much of a script's beginning is searched.
	bannerLength = 1024
)

//go:embed signatures.txt
var table string

var (
	signatures     = signature.Table(strings.ReplaceAll(table, "VERSION", versionPattern), "(?i)")
	leadingVersion = regexp.MustCompile(`^v?` + versionPattern)
)

// Evidence is what one reply shows.
type Evidence struct {
	Header    http.Header
	Generator string
	// Scripts are the addresses of a page's scripts.
	Scripts []string
	// Attributes are those that frameworks leave, as name=value.
	Attributes []string
	// Source is the text of a script.
	Source string
}

// In gives the technologies that e shows, as "name" or "name version".
func In(e Evidence) []string {
	var found []string
	for _, s := range signatures() {
		for _, value := range e.at(s.Context) {
			if m := s.Pattern.FindStringSubmatch(value); m != nil {
				found = append(found, strings.TrimSpace(s.Name+" "+strings.Join(m[1:], "")))
			}
		}
	}
	return Merge(found)
}

func (e Evidence) at(place string) []string {
	switch place {
	case "cookie":
		var names []string
		for _, line := range e.Header.Values("Set-Cookie") {
			name, _, _ := strings.Cut(line, "=")
			names = append(names, name)
		}
		return names
	case "generator":
		return []string{e.Generator}
	case "script":
		return e.Scripts
	case "attribute":
		return e.Attributes
	case "banner":
		return []string{e.Source[:min(len(e.Source), bannerLength)]}
	case "library":
		return nil
	default:
		return e.Header.Values(place)
	}
}

// Loaded names the libraries that a browser found, given their versions by name.
func Loaded(libraries map[string]string) []string {
	var found []string
	for name, version := range libraries {
		i := slices.IndexFunc(signatures(), func(s signature.Signature) bool { return strings.EqualFold(bare(s.Name), bare(name)) })
		if i < 0 {
			continue
		}
		name = signatures()[i].Name
		if m := leadingVersion.FindStringSubmatch(version); m != nil {
			name += " " + m[1]
		}
		found = append(found, name)
	}
	return Merge(found)
}

func bare(name string) string { return strings.TrimSuffix(name, ".js") }

// Merge sorts lists into one, without the entries that another tells more exactly.
func Merge(lists ...[]string) []string {
	all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(lists...))))
	return slices.DeleteFunc(slices.Clone(all), func(vague string) bool {
		return slices.ContainsFunc(all, func(other string) bool {
			rest, extends := strings.CutPrefix(other, vague)
			return extends && len(rest) > 1 && (rest[0] == ' ' || rest[0] == '.') && leadingVersion.MatchString(rest[1:])
		})
	})
}
