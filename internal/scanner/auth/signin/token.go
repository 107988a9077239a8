package signin

import (
	"encoding/base64"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"assay/internal/scanner/lexicon"
)

var (
	pathSeparators = regexp.MustCompile(`[./\[\]"']+`)
	tokenNames     = lexicon.MustList("login", "token_name").Entries()
	nameSeparators = strings.NewReplacer("_", "", "-", "")
)

// textAt gives the string at a path such as data.token, $.items[0].token or /data/token, or "".
func textAt(document json.RawMessage, path string) string {
	for _, step := range pathSeparators.Split(strings.TrimPrefix(path, "$"), -1) {
		var items []json.RawMessage
		if i, err := strconv.Atoi(step); err == nil && json.Unmarshal(document, &items) == nil && i >= 0 && i < len(items) {
			document = items[i]
		} else if step != "" {
			document = members(document)[step]
		}
	}
	var text string
	_ = json.Unmarshal(document, &text) // Anything but a string is no token.
	return text
}

func members(document json.RawMessage) map[string]json.RawMessage {
	var object map[string]json.RawMessage
	_ = json.Unmarshal(document, &object) // Anything but an object has none.
	return object
}

// usualToken looks for a token under its usual names, down to depth levels of objects.
func usualToken(document json.RawMessage, depth int) string {
	if depth == 0 {
		return ""
	}
	object := members(document)
	keys := slices.Sorted(maps.Keys(object))
	for _, name := range tokenNames {
		for _, key := range keys {
			if text := textAt(object[key], ""); text != "" && nameSeparators.Replace(strings.ToLower(key)) == name {
				return text
			}
		}
	}
	for _, key := range keys {
		if text := usualToken(object[key], depth-1); text != "" {
			return text
		}
	}
	return ""
}

// renewalTime is a little before a token ends, by the reply's expires_in or the
// token's own claim. It is zero when neither says.
func renewalTime(reply json.RawMessage, token string) time.Time {
	now := time.Now()
	seconds, _ := strconv.ParseFloat(strings.Trim(string(members(reply)["expires_in"]), `"`), 64) // Absent reads as 0.
	if parts := strings.Split(token, "."); seconds <= 0 && len(parts) == 3 {
		claims, _ := base64.RawURLEncoding.DecodeString(parts[1]) // What is no JWT has no claims.
		if expires, err := strconv.ParseFloat(string(members(claims)["exp"]), 64); err == nil {
			seconds = expires - float64(now.Unix())
		}
	}
	if seconds <= 0 || seconds > (30*24*time.Hour).Seconds() {
		return time.Time{}
	}
	life := time.Duration(seconds * float64(time.Second))
	return now.Add(life - min(life/5, time.Minute))
}
