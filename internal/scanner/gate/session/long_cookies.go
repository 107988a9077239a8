package session

import (
	"net/url"
	"slices"
)

// DropLongCookies forgets the longest of the cookies that the target set for u, until the
// rest are no longer than one may be. Those of a login stay.
func (s *Session) DropLongCookies(u *url.URL) {
	spare := slices.DeleteFunc(s.cookiesFor(u), func(c Cookie) bool { return c.Login || c.Provider != "" })
	length := func(c Cookie) int { return len(c.Name) + len("=; ") + len(c.Value) }
	slices.SortStableFunc(spare, func(a, b Cookie) int { return length(a) - length(b) })
	total := 0
	for _, c := range spare {
		if total += length(c); total > maxCookieBytes {
			s.store(c, true)
		}
	}
}
