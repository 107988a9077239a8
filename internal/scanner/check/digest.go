package check

import (
	"bytes"
	"crypto/sha256"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/page/diff"
)

const (
	// hashSize is too few bytes to tell what a fragment said.
	hashSize = 3
	// MaxHashes is the size of a Sample.
	MaxHashes = 64
)

// Digest holds short hashes of a reply's fragments, sorted and joined. It lets a
// later scan recognise a page of which nothing is stored.
type Digest []byte

var scanMarker = regexp.MustCompile(gate.AnyMarker.String() + `\w*`)

// DigestOf digests the reply to a request for address. It leaves out what says
// nothing of the page: the host, numbers, tokens, bare tags, and any fragment
// that holds echo, unless that is empty.
func DigestOf(reply *endpoint.Response, address, echo string) Digest {
	scheme, host, _ := strings.Cut(Page(address).Origin(), "://")
	hashes := map[string]bool{}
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
		hashes[string(sum[:hashSize])] = true
	}
	return Digest(strings.Join(slices.Sorted(maps.Keys(hashes)), ""))
}

var notText = regexp.MustCompile(`(?is)<script\b.*?</script>|<style\b.*?</style>|<[^>]*>`)

// TextDigestOf is DigestOf for only what a reader sees, which a mended page keeps when its markup changes.
func TextDigestOf(reply *endpoint.Response, address, echo string) Digest {
	if reply.IsHTML() {
		text := notText.ReplaceAllLiteralString(reply.Text(), "\n")
		reply = &endpoint.Response{Header: http.Header{"Content-Type": {"text/html; charset=utf-8"}}, Body: []byte(text)}
	}
	return DigestOf(reply, address, echo)
}

// Len counts the hashes.
func (m Digest) Len() int { return len(m) / hashSize }

// Sample gives few enough hashes to store. Hashes sort at random, so the first
// are a fair sample, and the same in every scan.
func (m Digest) Sample() Digest { return m.first(MaxHashes) }

func (m Digest) first(count int) Digest { return slices.Clone(m[:min(m.Len(), count)*hashSize]) }

// newSince gives the hashes that an earlier page lacked, as far as a sample of it, of at most size, can tell.
func (m Digest) newSince(sample Digest, size int) Digest {
	for sample.Len() >= size && m.Len() > 0 && bytes.Compare(m[len(m)-hashSize:], sample[len(sample)-hashSize:]) > 0 {
		m = m[:len(m)-hashSize]
	}
	return m.Minus(sample)
}

// Resembles reports whether a page has at least half of what the sample m had, and at most half as much that is new.
func (m Digest) Resembles(page Digest) bool {
	return 2*m.Minus(page).Len() <= m.Len() && 2*page.newSince(m, MaxHashes).Len() <= m.Len()
}

// Minus gives the hashes of m that other lacks.
func (m Digest) Minus(other Digest) Digest {
	has := make(map[string]bool, other.Len())
	for hash := range slices.Chunk(other, hashSize) {
		has[string(hash)] = true
	}
	var rest Digest
	for hash := range slices.Chunk(m, hashSize) {
		if !has[string(hash)] {
			rest = append(rest, hash...)
		}
	}
	return rest
}

// ShareIn gives the share of m that other has too, and 0 when m is empty.
func (m Digest) ShareIn(other Digest) float64 {
	return float64(m.Len()-m.Minus(other).Len()) / float64(max(1, m.Len()))
}
