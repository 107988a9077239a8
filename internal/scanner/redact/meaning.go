package redact

import (
	"strings"
	"sync"

	"assay/internal/scanner/lexicon"
)

var (
	sureSecretField  = lexicon.MustPattern("credentials", "sure_secret_field")
	aboutSecretField = lexicon.MustPattern("credentials", "about_secret_field")
	oneTimeField     = lexicon.MustPattern("credentials", "one_time_field")
)

// meaning is what a field's name says of its value.
type meaning int

const (
	nothing meaning = iota
	anID
	// aCode is a secret only if it is long: a short one is a coupon's, a country's or an error's.
	aCode
	maybeSecret
	surelySecret
	aPassword
)

// recentMeanings remembers what meaningOf gave, since a site's requests and pages repeat their names.
var recentMeanings struct {
	sync.Mutex
	byName map[string]meaning
}

func meaningOf(name string) meaning {
	const mostRemembered = 4096
	recentMeanings.Lock()
	means, known := recentMeanings.byName[name]
	recentMeanings.Unlock()
	if known {
		return means
	}
	means = readMeaning(name)
	recentMeanings.Lock()
	defer recentMeanings.Unlock()
	if recentMeanings.byName == nil || len(recentMeanings.byName) >= mostRemembered {
		recentMeanings.byName = map[string]meaning{}
	}
	if len(name) <= longestName {
		recentMeanings.byName[strings.Clone(name)] = means
	}
	return means
}

func readMeaning(name string) meaning {
	words := lexicon.ReadName(name)
	switch {
	case aboutSecretField.MatchString(name):
		return nothing
	case words.Ends(lexicon.Password):
		return aPassword
	case sureSecretField.MatchString(name):
		return surelySecret
	case MayBeSecretName(name):
		return maybeSecret
	case oneTimeField.MatchString(name):
		return aCode
	case words.Ends(lexicon.Identifier):
		return anID
	default:
		return nothing
	}
}
