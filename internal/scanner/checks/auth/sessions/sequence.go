package sessions

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"
)

const (
	// hashedCounters and hashedSeconds bound the search for what a hash was made of.
	hashedCounters = 20_000
	hashedSeconds  = 120
	// largestStep leaves room for other visitors between two samples.
	largestStep = 1000
	// clockDrift is how near the time of issue a number must be to count as that time.
	clockDrift = 2 * time.Minute
)

var numbered = regexp.MustCompile(`^([A-Za-z_:.-]{0,24})(\d{1,19})$`)

// decodedID is the number behind an id.
type decodedID struct {
	number int64
	// form says how the id is made of it, as in "the MD5 hash of ".
	form    string
	isClock bool
}

// decodeID finds the number behind an id that was issued at about the given time.
func decodeID(id string, issued time.Time) (decodedID, bool) {
	if unescaped, err := url.PathUnescape(id); err == nil {
		id = unescaped
	}
	r, found := plain(id, "")
	if decoded, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(id, "=")); !found && err == nil {
		r, found = plain(string(decoded), "the base64 of ")
	}
	if !found {
		r, found = unhash(strings.ToLower(id), issued)
	}
	for _, at := range []time.Time{time.Unix(r.number, 0), time.UnixMilli(r.number), time.UnixMicro(r.number)} {
		r.isClock = r.isClock || at.Sub(issued).Abs() < clockDrift
	}
	return r, found
}

func plain(text, form string) (decodedID, bool) {
	m := numbered.FindStringSubmatch(text)
	if m == nil {
		return decodedID{}, false
	}
	number, err := strconv.ParseInt(m[2], 10, 64)
	return decodedID{number: number, form: form}, err == nil
}

func unhash(id string, issued time.Time) (decodedID, bool) {
	want, err := hex.DecodeString(id)
	if err != nil {
		return decodedID{}, false
	}
	var name string
	var matches func(text []byte) bool
	switch len(want) {
	case md5.Size:
		name, matches = "MD5", func(text []byte) bool { return md5.Sum(text) == [md5.Size]byte(want) }
	case sha1.Size:
		name, matches = "SHA-1", func(text []byte) bool { return sha1.Sum(text) == [sha1.Size]byte(want) }
	case sha256.Size:
		name, matches = "SHA-256", func(text []byte) bool { return sha256.Sum256(text) == [sha256.Size]byte(want) }
	default:
		return decodedID{}, false
	}
	var text []byte
	second, milli := issued.Unix(), issued.UnixMilli()
	for _, span := range [][2]int64{{0, hashedCounters}, {second - hashedSeconds, second + hashedSeconds}, {milli - 2000, milli + 2000}} {
		for n := span[0]; n <= span[1]; n++ {
			if text = strconv.AppendInt(text[:0], n, 10); matches(text) {
				return decodedID{number: n, form: "the " + name + " hash of "}, true
			}
		}
	}
	return decodedID{}, false
}

// follows reports whether r is what a counter or a clock gives after earlier.
func (r decodedID) follows(earlier decodedID) bool {
	step := r.number - earlier.number
	return r.form == earlier.form && r.isClock == earlier.isClock && step > 0 && (r.isClock || step <= largestStep)
}

func (r decodedID) String() string {
	if r.isClock {
		return r.form + "the time"
	}
	return r.form + "a counter"
}
