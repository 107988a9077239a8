package chromium

import (
	"net/http"
	"regexp"
	"slices"
	"strings"

	"assay/internal/engine/gate"
)

const (
	// The write policy reads a label of more words than this as prose, by its first word alone.
	commandWords = 4
	maxWordsRead = 60
)

var (
	wordStart = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
	letters   = regexp.MustCompile(`\pL+`)
	// unspoken gives what pictures and warnings mean, in the write policy's words.
	unspoken = []struct {
		sign    *regexp.Regexp
		meaning string
	}{
		{regexp.MustCompile(`(?i)(?:\b|_)(?:trash(?:can)?|bin|garbage)(?:\b|_|\d)|🗑|cannot be undone|are you sure|permanently|irreversibl`), "delete"},
		{regexp.MustCompile(`(?i)power.?(?:off|settings)|exit.?to.?app|right.from.bracket|box.arrow.right|door.open|⏻`), "log out"},
	}
)

// decline asks the write policy about a control before it is worked, since the
// action could travel in a socket's message or in a request that looks innocent.
// texts are what the control says. A refusal goes in the gate's ledger.
func (t *tab) decline(address string, texts []string) *gate.RefusedError {
	address, _, _ = strings.Cut(address, "#")
	for _, text := range texts {
		for _, label := range readings(text) {
			if refusal := t.gate.Decline(gate.Request{Method: http.MethodGet, URL: address, Label: label}); refusal != nil {
				return refusal
			}
		}
	}
	return nil
}

// declineRoute judges a route in the fragment, which the gate never sees, as it would a path.
func (t *tab) declineRoute(address string) *gate.RefusedError {
	return t.decline(address, routeWords(address))
}

func routeWords(address string) []string {
	_, fragment, _ := strings.Cut(address, "#")
	route, _, _ := strings.Cut(fragment, "?")
	if !strings.HasPrefix(route, "/") && !strings.HasPrefix(route, "!") {
		return nil
	}
	return strings.Split(route, "/")
}

// readings gives each run of words in text that is short enough to be read as a command.
func readings(text string) []string {
	var labels []string
	for _, u := range unspoken {
		if u.sign.MatchString(text) {
			labels = append(labels, u.meaning)
		}
	}
	words := letters.FindAllString(wordStart.ReplaceAllString(text, "$1 $2"), maxWordsRead)
	for start := 0; start == 0 || start+commandWords <= len(words); start++ {
		labels = append(labels, strings.Join(words[start:min(start+commandWords, len(words))], " "))
	}
	return labels
}

// mayWrite reports whether the policy would let a control post, which is what a socket's message amounts to.
func (t *tab) mayWrite(address string, c control) bool {
	return !slices.ContainsFunc(readings(c.Label), func(label string) bool {
		return t.gate.Refusal(gate.Request{Method: http.MethodPost, URL: address, Label: label}) != nil
	})
}
