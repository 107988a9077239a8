package traversal

import (
	"context"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"assay/internal/scanner/check"
	"assay/internal/scanner/check/oracle"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/lexicon"
	"assay/internal/scanner/page/diff"
)

// whyNotAReader says what keeps the input from being shown to read a file and not to write one, or is "".
func whyNotAReader(ctx context.Context, env check.Env, s *check.Screening) (string, error) {
	switch {
	case !oracle.OnlyReads(s.Claim.Template):
		return "the request may write", nil
	case carriesContent(s.Claim):
		return "another input of the request may be content to write", nil
	case !showsContent(s):
		return "the ordinary value shows no content that a made-up name lacks", nil
	}
	// A writer would have created the file by now.
	again, err := env.Send(ctx, s.Claim.Probe(s.Marker))
	if err != nil || oracle.FindsNothing(s, again.Reply, s.Marker) {
		return "", err
	}
	return "a made-up name was answered differently the second time", nil
}

// optionValue is a value that is no text of a user's: a number, a switch or a language.
var optionValue = regexp.MustCompile(`^(?:-?\d+|true|false|[a-z]{2}(?:[-_][A-Za-z]{2})?)$`)

// carriesContent reports whether the request has a further input that is not known to be something else.
func carriesContent(claim check.Claim) bool {
	return slices.ContainsFunc(claim.Template.Parameters(), func(in endpoint.Input) bool {
		// An input may lie wrapped in another.
		wraps := func(outer, inner endpoint.Input) bool {
			return claim.Template.Set(outer, "").Value(inner) != claim.Template.Value(inner)
		}
		if in == claim.Input || in.IsName() || wraps(in, claim.Input) || wraps(claim.Input, in) {
			return false
		}
		value, name := claim.Template.Value(in), lexicon.ReadName(in.Name)
		selects := name.Ends(lexicon.Identifier, lexicon.Token) ||
			name.Is(lexicon.Reference, lexicon.PageField, lexicon.ActionField, lexicon.View)
		return name.Has(lexicon.Content, lexicon.Remark) || (!selects && !optionValue.MatchString(value))
	})
}

// showsContent reports whether both replies to the baseline value held text that the made-up
// name's lacks. A word or two, as in "Done", may confirm that a file was emptied.
func showsContent(s *check.Screening) bool {
	const fewestWords, fewestBytes = 3, 40
	if s.Baseline.Status != http.StatusOK {
		return false
	}
	own := diff.ContentOf(s.Baseline, s.Marker, s.Claim.Value()).Minus(diff.ContentOf(s.Marked, s.Marker, s.Claim.Value())).Without(s.Noise)
	page := strings.ReplaceAll(s.Baseline.Text(), s.Claim.Value(), "")
	words, size := 0, 0
	for f := range own {
		if size < fewestBytes && strings.Contains(page, f.Text) && !strings.Contains(page, "<"+f.Text+">") {
			words, size = words+len(strings.Fields(f.Text)), size+len(f.Text)
		}
	}
	return words >= fewestWords || size >= fewestBytes
}

// takesPaths reports whether the value may be a path, by asking for its own file in another spelling.
func takesPaths(ctx context.Context, env check.Env, s *check.Screening) (bool, error) {
	value := s.Claim.Value()
	folder := strings.LastIndexByte(value, '/') + 1
	respelt := value[:folder] + "./" + value[folder:]
	same, err := env.Send(ctx, s.Claim.Probe(respelt))
	if err != nil {
		return false, err
	}
	return same.Reply.Status == s.Baseline.Status && !s.AnswersAsUnknown(same.Reply, respelt), nil
}
