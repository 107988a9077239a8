package pdf

import (
	"slices"
	"strings"
	"unicode"

	"github.com/go-text/typesetting/bidi"
	mirror "golang.org/x/text/unicode/bidi"
)

// directedRun is a run with its level of embedding, which is odd for text from right to left.
type directedRun struct {
	run
	level bidi.Level
}

func (d directedRun) rightToLeft() bool { return d.level%2 == 1 }

func isRightToLeft(r rune) bool {
	f, shaped := shapedFace(r)
	return shaped && (f == arabic || f == hebrew)
}

// visualRuns gives the runs of a line set in f from left to right, by Unicode's bidirectional algorithm.
// Those that are not shaped have their runes in that order too.
func (f face) visualRuns(line string) (runs []directedRun) {
	add := func(text string, level bidi.Level) {
		for piece := range f.runs(text) {
			directed := directedRun{piece, level}
			if directed.rightToLeft() && typefaces[piece.face]().shaper == nil {
				directed.text = mirror.ReverseString(piece.text)
			}
			runs = append(runs, directed)
		}
	}
	if !strings.ContainsFunc(line, isRightToLeft) {
		add(line, 0)
		return runs
	}
	runes, highest := []rune(line), bidi.Level(0)
	levels := new(bidi.Paragraph).Segment(runes, f.direction(runes))
	for i := range levels.NumRuns() {
		piece := levels.Run(i)
		add(string(runes[piece.Start:piece.End]), piece.Level)
		highest = max(highest, piece.Level)
	}
	for level := highest; level > 0; level-- {
		for start := 0; start < len(runs); start++ {
			end := start
			for end < len(runs) && runs[end].level >= level {
				end++
			}
			slices.Reverse(runs[start:end])
			start = end
		}
	}
	return runs
}

// direction is from right to left for a line of prose whose first letter is, and most of the others.
func (f face) direction(line []rune) bidi.Direction {
	balance := 0
	for _, r := range line {
		if isRightToLeft(r) {
			balance++
		} else if unicode.IsLetter(r) {
			balance--
		}
	}
	if first := slices.IndexFunc(line, unicode.IsLetter); balance > 0 && f != mono && first >= 0 && isRightToLeft(line[first]) {
		return bidi.RightToLeft
	}
	return bidi.LeftToRight
}
