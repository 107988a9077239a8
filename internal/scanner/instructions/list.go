package instructions

import (
	"slices"

	"assay/internal/scanner/lexicon"
)

// withListParted cuts the last list of paths where it has a verb before it and
// another statement after it, as in "test /a, /b is forbidden". Where the cut
// is unclear, it marks the paths as those of a contrast, which are left out.
func (t tokens) withListParted() (_ tokens, parted bool) {
	last := t.lastIndex(aPath)
	first := last
	for i := last - 1; i >= 0 && t[i:i+1].has(aPath, pause, lexicon.And, lexicon.Neutral); i-- {
		if t[i] == aPath {
			first = i
		}
	}
	if first == last {
		return t, false
	}
	head, list, tail := t[t[:first].lastIndex(joints...)+1:first], t[first:last], t[last+1:]
	if end := tail.index(pause, lexicon.And, lexicon.But, lexicon.Detail); end >= 0 {
		tail = tail[:end]
	}
	lastGap := list[list.lastIndex(aPath):]
	endsWithComma := lastGap.has(pause) && !lastGap.has(lexicon.And)
	// Words between a verb and the paths may make it a noun, as in "a scan of /a, /b is forbidden".
	orders := len(head) > 0 && head[len(head)-1:].has(lexicon.Order, lexicon.Only) && !head.has(lexicon.Unknown)
	switch {
	case head.has(negatives...):
		isWhole := head.has(lexicon.Exclude, lexicon.Test, lexicon.Order, lexicon.Visit)
		if isWhole && endsWithComma && !tail.has(negatives...) && tail.has(lexicon.Test, lexicon.Order, lexicon.Unknown) {
			return slices.Insert(t, last, lexicon.Instead), false
		}
	case !tail.has(negatives...), head.has(lexicon.Focus):
	case orders && list.count(pause) == 1 && tail.has(lexicon.Exclude, lexicon.Test, lexicon.Visit) &&
		(endsWithComma || !list[:list.index(pause)].has(lexicon.And)):
		return slices.Insert(t, first+list.index(pause)+1, lexicon.But), true
	case orders && (list.has(pause) || tail.has(lexicon.Exclude)), endsWithComma && head.has(lexicon.Test, lexicon.Order):
		return slices.Insert(t, first, lexicon.Instead), false
	}
	return t, false
}
