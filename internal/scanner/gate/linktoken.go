package gate

import (
	"path"
	"strconv"
	"strings"

	"assay/internal/scanner/lexicon"
	"assay/internal/scanner/page/formtoken"
	"assay/internal/scanner/redact"
)

// carriesToken reports whether a request's address holds what only an action needs.
func (r parsedRequest) carriesToken() bool {
	hasID := r.fromEnd(0).isID || r.fromEnd(1).isID || r.hasField(func(f field) bool { return isKey(f) && !redact.LooksRandom(f.value) })
	return r.control.Token || r.pathHasToken() || r.hasField(func(f field) bool {
		switch {
		case formtoken.Placeholders.MatchString(f.value):
			return true
		case f.value == "" || r.varied || isMarked(f):
			return false
		case f.words.Has(lexicon.Token):
			return !f.words.Is(lexicon.Reference)
		case r.control.Embedded, f.words.Has(lexicon.Identifier, lexicon.SearchField):
			return false
		default:
			// A random value may select the record, unless an id does that. Under an unknown name its shape alone decides.
			return redact.LooksRandom(f.value) && (hasID || !f.words.Has(lexicon.Reference, lexicon.Content))
		}
	})
}

// pathHasToken recognises a random value that ends the path right after a number, and so is not needed to find the record.
func (r parsedRequest) pathHasToken() bool {
	folder, last := path.Split(strings.TrimSuffix(r.path, "/"))
	_, err := strconv.Atoi(path.Base(folder))
	return err == nil && !r.varied && !r.control.Embedded && !strings.Contains(last, "-") && redact.LooksRandom(last)
}
