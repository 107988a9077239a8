package session

import (
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/lexicon"
	"assay/internal/scanner/redact"
)

var (
	// documentWord also parts camelCase, but leaves letters and digits together.
	documentWord = regexp.MustCompile(`\p{Lu}*[\p{Ll}\p{Lo}\d]+|\pL+`)
	plainPath    = regexp.MustCompile(`^[\w.:-]*/[\w./-]*$`)
	smallNumber  = regexp.MustCompile(`^\d{1,3}$`)
	standingName = lexicon.MustPattern("credentials", "standing_name")
)

// holdsSettings recognises a path, JSON or XML that is made wholly of plain words and small numbers, of which none suggests a user or a
// credential. Nothing shows that of a login's cookie, whatever it holds.
func (c Cookie) holdsSettings() bool {
	t := endpoint.Template{Header: http.Header{"Cookie": {c.Name + "=" + c.Value}}}
	members := t.Wrapped(endpoint.Input{In: endpoint.Cookie, Name: c.Name})
	if c.Login || identifies(c.Name) {
		return false
	}
	if path, err := url.PathUnescape(c.Value); err == nil && plainPath.MatchString(path) {
		return isPlain(path)
	}
	if len(members) == 0 {
		return false
	}
	for _, in := range members {
		// An array does not say what its values are.
		if _, path, _ := strings.Cut(in.Name, " > /"); path == "" || smallNumber.MatchString(path) || identifies(path) {
			return false
		}
	}
	// The whole text is read, since a signature may stand in a name, in a comment or after the document.
	holder, _, _ := strings.Cut(members[0].Name, " > /")
	return isPlain(t.Value(endpoint.Input{In: endpoint.Cookie, Name: holder}))
}

func isPlain(text string) bool {
	return !strings.Contains(text, "@") && !slices.ContainsFunc(documentWord.FindAllString(text, -1), func(word string) bool {
		return !smallNumber.MatchString(word) && (!isWord(strings.ToLower(word)) || identifies(word))
	})
}

func identifies(name string) bool {
	return lexicon.ReadName(name).Has(lexicon.Identifier, lexicon.Account, lexicon.Email) || standingName.MatchString(name) ||
		redact.IsIdentityName(name) || redact.IsSessionName(name) || redact.MayBeSecretName(name)
}
