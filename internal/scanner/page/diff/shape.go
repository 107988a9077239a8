package diff

import "strings"

// shortestToken is the length from which a run of base64's characters is taken to be random.
const shortestToken = 20

// ShapeOf puts # for each token and each word with a digit, as replacing
// [\w+/=-]{20,}|\w*\d\w* would. Stored marks depend on its exact result.
func ShapeOf(text string) string {
	var shape strings.Builder
	copied := 0
	for at := 0; at < len(text); {
		end := endOfRun(text, at, inToken)
		if end-at < shortestToken {
			if end = endOfRun(text, at, inWord); !strings.ContainsAny(text[at:end], "0123456789") {
				at = max(end, at+1)
				continue
			}
		}
		shape.WriteString(text[copied:at])
		shape.WriteByte('#')
		at, copied = end, end
	}
	if copied == 0 {
		return text
	}
	shape.WriteString(text[copied:])
	return shape.String()
}

func endOfRun(text string, at int, belongs func(byte) bool) int {
	for at < len(text) && belongs(text[at]) {
		at++
	}
	return at
}

func inWord(c byte) bool {
	return c == '_' || ('0' <= c && c <= '9') || ('a' <= c && c <= 'z') || ('A' <= c && c <= 'Z')
}

func inToken(c byte) bool { return inWord(c) || c == '+' || c == '/' || c == '=' || c == '-' }
