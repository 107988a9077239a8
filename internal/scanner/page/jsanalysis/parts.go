package jsanalysis

import (
	"iter"
	"math"

	"github.com/tdewolff/parse/v2/js"

	"assay/internal/scanner/memory"
)

const (
	// tokenBytes is about the most that a token adds to a tree and its index. In real bundles it adds half of that.
	tokenBytes = 135
	// maxTreeBytes leaves room for the parser's copies of the source.
	maxTreeBytes = memory.MaxParse - maxSource
)

// costOf counts threefold what opens a scope or defines a name.
func costOf(t token) int {
	if t.kind == js.OpenBraceToken || t.kind == js.ArrowToken || t.kind == js.EqToken {
		return 3 * tokenBytes
	}
	return tokenBytes
}

// parts yields a script whole if its tree fits in memory, and otherwise in parts whose trees do.
func parts(source string) iter.Seq2[string, lexSummary] {
	return func(yield func(string, lexSummary) bool) {
		for {
			lexed := summarise(source)
			if lexed.cost <= maxTreeBytes {
				yield(source, lexed)
				return
			}
			end := firstPartEnd(source)
			if !yield(source[:end], summarise(source[:end])) {
				return
			}
			source = source[end:]
		}
	}
}

// firstPartEnd cuts after the least nested separator in the second half of what fits, which in a bundle is between two modules.
func firstPartEnd(source string) (end int) {
	cost, depth, least := 0, 0, math.MaxInt
	for t := range tokens(source) {
		if cost += costOf(t); cost > maxTreeBytes {
			break
		}
		switch t.kind {
		case js.OpenBraceToken, js.OpenBracketToken, js.OpenParenToken, js.TemplateStartToken:
			depth++
		case js.CloseBraceToken, js.CloseBracketToken, js.CloseParenToken, js.TemplateEndToken:
			depth--
		case js.SemicolonToken, js.CommaToken:
			if cost > maxTreeBytes/2 && depth <= least {
				end, least = t.end, depth
			}
		}
		if least == math.MaxInt {
			end = t.end
		}
	}
	return min(end, len(source))
}
