package proof

import (
	"regexp"
	"strings"

	"assay/internal/scanner/check"
	"assay/internal/scanner/page/formtoken"
)

const (
	// anchorLength is how much text two replies must share for it to mark the same place in both.
	anchorLength = 8
	// maxAnchorGap is how far before the evidence such text is looked for, and maxAnchors how many of its repeats are weighed.
	maxAnchorGap, maxAnchors = 512, 2000
	// maxControl is how much of a control is looked at.
	maxControl = 256 << 10
)

// firstText matches any tags, and the text that follows them on one line.
var firstText = regexp.MustCompile(`^((?:\s|<[^<>]*>)*)[^<\n]*`)

// counterpart gives what the control's reply has where the probe's has the evidence. That may be a record, so it keeps a few words.
func (r recorder) counterpart(attempt check.Attempt) string {
	probe, evidenceAt, _ := r.locate(attempt.Probe.Reply.Text(), attempt.Evidence)
	whole := attempt.Control.Reply.Text()
	control := r.redactor.Text(formtoken.Hide(whole[:min(len(whole), maxControl)], whole))
	if len(whole) > maxControl { // The cut may have halved a secret.
		control = control[:max(0, len(control)-searched)]
	}
	at := samePlace(probe[:evidenceAt], control)
	rest := control[at:min(len(control), at+maxLine)]
	match := firstText.FindStringSubmatchIndex(rest)
	tags, end := at+match[3], at+min(match[1], match[3]+margin)
	start := len(strings.TrimRightFunc(control[max(0, at-margin):at], isWordRune)) + max(0, at-margin)
	if attempt.Excerpt == check.AroundEvidence {
		start = at - len(leadIn(control[:at]))
		if end < tags+margin {
			end += len(strings.TrimSuffix(leadOut(control[end:]), "\r"))
		}
	}
	if start == end { // The control ends where the probe's reply goes on.
		start -= len(leadIn(control[:start]))
	}
	return cut(control, start, end)
}

// samePlace finds the offset in a text that follows the nearest part of before which the text has too. Without any, it is the start.
func samePlace(before, text string) int {
	for end := len(before); end >= max(anchorLength, len(before)-maxAnchorGap); end-- {
		best, longest := 0, 0
		for from, tried := 0, 0; tried < maxAnchors; tried++ {
			found := strings.Index(text[from:], before[end-anchorLength:end])
			if found < 0 {
				break
			}
			after := from + found + anchorLength
			if shared := sharedEnding(before[:end], text[:after]); shared > longest {
				best, longest = after, shared
			}
			from += found + 1
		}
		if longest > 0 {
			return best
		}
	}
	if strings.HasPrefix(text, before) { // which is too short to be an anchor
		return len(before)
	}
	return 0
}

func sharedEnding(a, b string) (n int) {
	for n < len(a) && n < len(b) && a[len(a)-1-n] == b[len(b)-1-n] {
		n++
	}
	return n
}
