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
	"assay/internal/scanner/page/errorpage"
)

// evidence is how far an input has been shown to read a file and not to write one.
type evidence int

const (
	mayWrite evidence = iota
	// createsNothing is an input that tells files that exist from others, and leaves both as they were.
	// It may get the kernel's version file, which nobody can change.
	createsNothing
	// readsOnly is one that shows a file's content, in a request that only asks. It may get any of the system files.
	readsOnly
)

// readingEvidence also says, as a clause, what is lacking for readsOnly.
func readingEvidence(ctx context.Context, env check.Env, s *check.Screening) (_ evidence, why string, _ error) {
	onlyReads := oracle.OnlyReads(s.Claim.Template)
	switch {
	case !onlyReads:
		why = "the request may write"
	case carriesContent(s.Claim):
		why = "another input of the request may be content to write"
	case !showsContent(s):
		why = "the ordinary value shows no content that a made-up name lacks"
	}
	saysMissing := errorpage.IsNotFound(s.Marked.Status) || missingFile.Match(s.Marked.Body)
	if s.Claim.Template.SignIn || (!s.ValueMatters && !saysMissing) {
		return mayWrite, why, nil
	}
	switch creates, err := createsFiles(ctx, env, s); {
	case err != nil || creates:
		return mayWrite, "a made-up name was answered differently the second time", err
	case why != "":
		return createsNothing, why, nil
	default:
		return readsOnly, "", nil
	}
}

// createsFiles asks for the made-up name again, which a writer would have created by now.
func createsFiles(ctx context.Context, env check.Env, s *check.Screening) (bool, error) {
	again, err := env.Send(ctx, s.Claim.Probe(s.Marker))
	if err != nil || s.FindsNothing(again.Reply, s.Marker) {
		return false, err
	}
	// The page may only have drifted, and a new name is then answered in the same way.
	now := *s
	now.Marker = env.FreshMarker()
	if now.Marked, err = env.Sender.Send(ctx, s.Claim.Probe(now.Marker)); err != nil {
		return false, err
	}
	return !now.FindsNothing(again.Reply, s.Marker), nil
}

// showsPath reports whether the made-up name comes back as the end of a path that is no link's, or is called a missing file.
func showsPath(s *check.Screening) bool {
	const inPath = `(?i)(?:^|[\s'(;>])(?:[a-z]:)?[\w.-]*(?:[/\\][\w.-]+)*[/\\]\w*`
	return fileError.Match(s.Marked.Body) ||
		(s.Claim.Input.In != endpoint.Path && s.Reflected && regexp.MustCompile(inPath+s.Marker).Match(s.Marked.Body))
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
	return same.Reply.Status == s.Baseline.Status && !s.Upsets(same.Reply, respelt) && !s.FindsNothing(same.Reply, respelt), nil
}
