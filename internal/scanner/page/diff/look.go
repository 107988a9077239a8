package diff

import (
	"bytes"
	"net/url"
	"slices"
	"strings"

	"assay/internal/scanner/endpoint"
)

const (
	maxLookWords, briefLookWords = 192, 96
	maxLookBytes                 = 256 << 10
)

// Look is a reply's status, type and a sample of its words, in any language. It is cheap
// enough to take of every reply, and tells one kind of page from another, not one result from another.
type Look struct {
	Status    int    `json:"status"`
	MediaType string `json:"media_type,omitempty"`
	// Words are the lowest hashes, sorted. Echoes are those of them that the request held too.
	Words  []uint32 `json:"words,omitempty"`
	Echoes []uint32 `json:"echoes,omitempty"`
	// Outline is a hash of what new content leaves alone: a page's title, main heading and kinds of element, or else the first word.
	Outline uint32 `json:"outline,omitempty"`
	// Sampled is set when the reply had further words.
	Sampled bool `json:"sampled,omitempty"`
}

// LookOf reads a page's text and the names of its elements, and where a redirect leads.
func LookOf(request endpoint.Request, reply *endpoint.Response) Look {
	sent := []string{request.URL, string(request.Body[:min(len(request.Body), maxLookBytes)])}
	for _, values := range request.Header {
		sent = append(sent, values...)
	}
	var asked []uint32
	for _, text := range sent {
		decoded, _ := url.QueryUnescape(text) // Text that is not encoded has its words as it stands.
		asked, _ = appendWords(asked, []byte(text+" "+decoded), false)
	}
	slices.Sort(asked)

	location, _, _ := strings.Cut(reply.Header.Get("Location"), "?")
	words, outline := appendWords(nil, reply.Body[:min(len(reply.Body), maxLookBytes)], reply.IsHTML())
	words, _ = appendWords(words, []byte(location), false)
	slices.Sort(words)
	slices.Sort(outline)
	look := Look{Status: reply.Status, MediaType: reply.MediaType(), Words: slices.Compact(words)}.first(maxLookWords)
	for _, word := range slices.Compact(outline) {
		if !hasWord(asked, word) {
			look.Outline += word
		}
	}
	look.Echoes = slices.DeleteFunc(slices.Clone(look.Words), func(word uint32) bool { return !hasWord(asked, word) })
	return look
}

// Brief gives a look that is small enough to keep for every route.
func (l Look) Brief() Look { return l.first(briefLookWords) }

func (l Look) first(count int) Look {
	l.Words, l.Sampled = slices.Clone(l.Words[:min(len(l.Words), count)]), l.Sampled || len(l.Words) > count
	l.Echoes = slices.DeleteFunc(slices.Clone(l.Echoes), func(word uint32) bool { return !hasWord(l.Words, word) })
	return l
}

// appendWords leaves out tokens and words with a digit, and of markup the attributes and entities. It also gives the words of the outline.
func appendWords(hashes []uint32, text []byte, isMarkup bool) (_, outline []uint32) {
	const offset, prime = 2166136261, 16777619 // FNV-1a
	inHeading := false
	for at := 0; at < len(text); at++ {
		start, hash, hasDigit, isASCII := at, uint32(offset), false, true
		for ; at < len(text) && (inWord(text[at]) || text[at] >= 0x80); at++ {
			c := text[at]
			hash, hasDigit, isASCII = (hash^uint32(c|0x20))*prime, hasDigit || ('0' <= c && c <= '9'), isASCII && c < 0x80
		}
		word := text[start:at]
		follows := func(sign string) bool {
			return isMarkup && len(word) > 0 && bytes.HasSuffix(text[:start], []byte(sign))
		}
		isTag, isEndTag := follows("<"), follows("</")
		if len(word) > 0 && !hasDigit && !isEndTag && !follows("&") && (!isASCII || len(word) <= longestWord) {
			if hashes = append(hashes, hash); isTag || inHeading || (!isMarkup && outline == nil) {
				outline = append(outline, hash)
			}
		}
		if isTag || isEndTag {
			inHeading = isTag && (bytes.EqualFold(word, []byte("title")) || bytes.EqualFold(word, []byte("h1")))
			end := bytes.IndexByte(text[at:], '>')
			if end < 0 {
				break
			}
			at += end
		}
	}
	return hashes, outline
}

func hasWord(sorted []uint32, word uint32) bool {
	_, found := slices.BinarySearch(sorted, word)
	return found
}

// Lacking counts l's own words, and those of them that other lacks. Words beyond other's sample are left out.
func (l Look) Lacking(other Look) (lacked, own int) {
	for _, word := range l.Words {
		if other.Sampled && word > other.Words[len(other.Words)-1] {
			break
		}
		if hasWord(l.Echoes, word) {
			continue
		}
		if own++; !hasWord(other.Words, word) {
			lacked++
		}
	}
	return lacked, own
}

// Without gives the look less the words of another, such as those of a shared layout.
func (l Look) Without(other Look) Look {
	l.Echoes = slices.DeleteFunc(slices.Clone(l.Words), func(word uint32) bool {
		return !hasWord(l.Echoes, word) && !hasWord(other.Words, word)
	})
	return l
}

// SameKind reports whether two replies have one status and type.
func (l Look) SameKind(other Look) bool {
	return l.Status == other.Status && l.MediaType == other.MediaType
}

// Resembles reports whether two replies of one kind share at least half of their words.
func (l Look) Resembles(other Look) bool {
	gained, words := l.Lacking(other)
	lost, earlier := other.Lacking(l)
	return l.SameKind(other) && 2*gained <= words && 2*lost <= earlier
}

// Matches reports whether l resembles an earlier reply, and says hardly anything that it did not.
func (l Look) Matches(earlier Look) bool {
	gained, words := l.Lacking(earlier)
	return 25*gained <= words && l.Resembles(earlier)
}

// Differs reports whether two replies can be told apart.
func (l Look) Differs(other Look) bool { return !l.Matches(other) || !other.Matches(l) }

// SameOutline reports whether two replies are one kind of page, whatever their content.
func (l Look) SameOutline(other Look) bool { return l.SameKind(other) && l.Outline == other.Outline }

// IsReplacedBy reports whether now is another page: of another kind, or with another outline, few of
// l's own words and some that are new. A page whose content has only changed or shrunk is not.
func (l Look) IsReplacedBy(now Look) bool {
	lost, own := l.Lacking(now)
	gained, left := now.Lacking(l)
	// Any two pages may share one word, which is much of a small one.
	keepsFew := 3*lost > 2*own || (lost > 0 && own-lost == 1)
	return !l.SameKind(now) || (l.Outline != now.Outline && keepsFew && (gained > 0 || left == 0))
}
