package check

import (
	"crypto/sha256"
	"maps"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/page/diff"
)

const (
	// markSize is too few bytes to tell what a fragment said.
	markSize = 3
	maxMarks = 64
)

// Digest are short digests of a reply's fragments, sorted and joined. They let a
// later scan recognise a page of which nothing is stored.
type Digest []byte

var scanMarker = regexp.MustCompile(`assay[0-9a-f]{6}\w*`)

// DigestOf digests the reply to a request for address. It leaves out what says
// nothing of the page: the host, numbers, tokens, bare tags, and any fragment
// that holds echo, unless that is empty.
func DigestOf(reply *endpoint.Response, address, echo string) Digest {
	scheme, host, _ := strings.Cut(Page(address).Origin(), "://")
	digests := map[string]bool{}
	for fragment, place := range diff.ContentOf(reply, scheme+"://"+host, host) {
		if fragment.Repeat > 0 {
			continue
		}
		text := fragment.Text
		bareTag := atom.Lookup([]byte(strings.ToLower(strings.Trim(text, "/ ")))) != 0
		if place == diff.StatusPlace || bareTag || (echo != "" && strings.Contains(text, echo)) {
			continue
		}
		sum := sha256.Sum256([]byte(diff.ShapeOf(scanMarker.ReplaceAllLiteralString(text, "0"))))
		digests[string(sum[:markSize])] = true
	}
	return Digest(strings.Join(slices.Sorted(maps.Keys(digests)), ""))
}

// Len counts the marks.
func (m Digest) Len() int { return len(m) / markSize }

// Sample gives few enough marks to store. Digests sort at random, so the first
// are a fair sample, and the same in every scan.
func (m Digest) Sample() Digest { return slices.Clone(m[:min(m.Len(), maxMarks)*markSize]) }

// Minus gives the marks of m that other lacks.
func (m Digest) Minus(other Digest) Digest {
	has := make(map[string]bool, other.Len())
	for mark := range slices.Chunk(other, markSize) {
		has[string(mark)] = true
	}
	var rest Digest
	for mark := range slices.Chunk(m, markSize) {
		if !has[string(mark)] {
			rest = append(rest, mark...)
		}
	}
	return rest
}

// ShareIn gives the share of m that other has too, and 0 when m is empty.
func (m Digest) ShareIn(other Digest) float64 {
	return float64(m.Len()-m.Minus(other).Len()) / float64(max(1, m.Len()))
}
