package redact

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
)

const (
	// readBytes bounds what is searched of one reply, and mostSightings what is kept of it.
	readBytes     = 2 << 20
	mostSightings = 2000
)

// lastWord labels a value that has no name.
var lastWord = regexp.MustCompile(`[A-Za-z]+[^A-Za-z\d]*$`)

// Origin says how to find a secret again, and holds nothing that would help to guess it.
type Origin struct {
	// Page is the address whose GET showed it. It is empty if no such request did.
	Page string `json:"page,omitempty"`
	// Label and Context are short digests of the value's name, and of the text before it.
	Label   string `json:"label,omitempty"`
	Context string `json:"context,omitempty"`
	// Digest is 16 bits of the value's own. Only a random value has one.
	Digest string `json:"digest,omitempty"`
}

// Sighting is a secret with its origin.
type Sighting struct {
	Value string `json:"value"`
	Origin
	// Everywhere is set for a value that only its name showed to be a secret, and that is removed under any name from then on.
	Everywhere bool `json:"everywhere,omitempty"`
}

// SightingsIn lists the secrets of a reply. Their origins name no page.
func SightingsIn(header http.Header, body []byte) []Sighting {
	const sniffed = 512
	var all []Sighting
	for _, name := range slices.Sorted(maps.Keys(header)) {
		for _, value := range header[name] {
			if len(value) >= shortestEmbedded {
				all = appendSightings(all, name+": "+value)
			}
		}
	}
	if slices.Contains(body[:min(len(body), sniffed)], 0) {
		return all
	}
	return appendSightings(all, string(body[:min(len(body), readBytes)]))
}

func appendSightings(all []Sighting, text string) []Sighting {
	const contextBytes = 48
	text = unescape(text).text
	previous := 0
	for _, s := range suppliedIn(text) {
		value, before := text[s.start:s.end], text[max(previous, s.start-contextBytes):s.start]
		if previous = s.end; len(value) > longestValue || len(all) >= mostSightings {
			continue
		}
		label := cmp.Or(s.name, lastWord.FindString(before))
		origin := Origin{Label: digestOf(label), Context: digestOf(label + before)}
		if s.grade == evident {
			origin.Digest = digestOf(value)
		}
		all = append(all, Sighting{strings.Clone(value), origin, s.grade == distinct})
	}
	return all
}

func digestOf(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:2])
}

// Match says how surely a value is the one that an Origin describes.
type Match int

// The matches, worst first.
const (
	NoMatch Match = iota
	// OneOfSeveral stands in such a place as the value did, and so do others.
	OneOfSeveral
	// InItsPlace is the only value that stands where it did.
	InItsPlace
	// Unchanged is the value itself.
	Unchanged
)

// Pick finds the value among the secrets of its page.
func (o Origin) Pick(seen []Sighting) (string, Match) {
	for _, tier := range []struct {
		fits  func(Sighting) bool
		alone Match
	}{
		{func(s Sighting) bool { return o.Digest != "" && s.Digest == o.Digest && s.Label == o.Label }, Unchanged},
		{func(s Sighting) bool { return o.Digest != "" && s.Digest == o.Digest }, Unchanged},
		{func(s Sighting) bool { return o.Context != "" && s.Context == o.Context }, InItsPlace},
		{func(s Sighting) bool { return o.Label != "" && s.Label == o.Label }, InItsPlace},
	} {
		first := slices.IndexFunc(seen, tier.fits)
		if first < 0 {
			continue
		}
		if slices.ContainsFunc(seen[first:], func(s Sighting) bool { return tier.fits(s) && s.Value != seen[first].Value }) {
			return seen[first].Value, OneOfSeveral
		}
		return seen[first].Value, tier.alone
	}
	return "", NoMatch
}
