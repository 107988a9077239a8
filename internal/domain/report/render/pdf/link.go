package pdf

import (
	"fmt"
	"strings"
)

// longestLink is about the most that servers accept. The file repeats a link for each line of its text.
const longestLink = 8 << 10

func isFollowable(target string) bool {
	return len(target) <= longestLink && (strings.HasPrefix(target, "https://") || strings.HasPrefix(target, "#"))
}

// asciiAddress escapes what a PDF's URI may not hold.
func asciiAddress(address string) string {
	var out strings.Builder
	for _, b := range []byte(address) {
		if b <= ' ' || b > '~' || b == '\\' {
			fmt.Fprintf(&out, "%%%02X", b)
		} else {
			out.WriteByte(b)
		}
	}
	return out.String()
}
