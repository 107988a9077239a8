// Package probing holds what the checks for injection share: which inputs and
// requests may get which probes, and the proofs by a computed number, by a
// parser's error, by true and false conditions, and by a delay.
package probing

import (
	"net/http"
	"regexp"
	"slices"
	"strings"

	"assay/internal/engine/check"
	"assay/internal/engine/spec"
	"assay/internal/engine/surface"
)

var (
	word         = regexp.MustCompile(`[A-Z]?[a-z]+|[A-Z]+`)
	writingWords = strings.Fields(`accept ack activate add apply approve archive assign ban block buy cancel change
		claim clear click close complete confirm create deactivate decline del delete destroy disable dismiss done drop
		edit enable erase expire flag follow hide import increment insert invite join like lock mark merge modify move
		publish purge put rate redeem reject remove rename reset restore revoke save send set store subscribe
		sync toggle track transfer trash unfollow unlock unsubscribe update upvote verify vote wipe write`)
)

// OnlyReads reports whether nothing about a request suggests that it changes
// data. A condition that is always true would make such a change to every row.
func OnlyReads(t surface.Template) bool {
	if t.SignIn || (t.Method != http.MethodGet && t.Method != http.MethodHead) {
		return false
	}
	text := strings.TrimPrefix(t.URL, t.Origin()) + " " + t.Label
	return !slices.ContainsFunc(word.FindAllString(text, -1), func(w string) bool {
		return slices.Contains(writingWords, strings.ToLower(w))
	})
}

// Unread reports whether an input is one that every request has, a header or a
// parameter's name, and shows no sign of being read. Only a deep scan probes those.
func Unread(s *check.Screening, mode spec.Mode) bool {
	in := s.Claim.Input
	return (in.In == surface.Header || in.IsName()) && s.Inert() && mode != spec.Deep
}

// Spared reports whether an input gets no search for the rarer sorts of
// injection: it is Unread, a cookie that is as idle, part of a login, or behind a firewall.
func Spared(s *check.Screening, mode spec.Mode) bool {
	return s.Claim.Template.SignIn || walled(s) || Unread(s, mode) || (s.Claim.Input.In == surface.Cookie && s.Inert() && mode != spec.Deep)
}

// walled reports whether quotes were turned away and a plain word was not. To try
// one syntax after another would then be a search for a way round the defence.
func walled(s *check.Screening) bool {
	status := s.Quoted.Status
	return (status == http.StatusForbidden || status == http.StatusNotAcceptable) && s.Marked.Status != status
}

var number = regexp.MustCompile(`^-?\d+(\.\d+)?$`)

// IsNumber reports whether a value could stand in code without quotes.
func IsNumber(value string) bool { return number.MatchString(value) }
