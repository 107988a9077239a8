// Package traversal finds inputs that name a file outside its folder. It asks
// only for files that every system has and that hold no secret, and keeps only
// their first line. It names them only to an input that is shown to read.
package traversal

import (
	"context"
	"embed"
	"path"
	"regexp"
	"slices"
	"strings"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check"
	"assay/internal/scanner/check/oracle"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/lexicon"
	"assay/internal/scanner/page/errorpage"
)

//go:embed payloads.yaml
var payloadFile []byte

//go:embed advice
var advice embed.FS

const id = "path-traversal"

// Check finds path traversal and local file inclusion.
func Check() check.Check {
	return check.Check{ID: id, Class: "path_traversal", Advice: advice, Input: check.ReadsReplies(search), YieldsTo: []string{oracle.Shell},
		Kinds: []check.Kind{{Name: id, Version: 1, Try: try}, {Name: kernelKind, Version: 1, Try: tryKernelFile}, equivalents.Kind()}}
}

var (
	payloads    = check.MustDecode[struct{ Leads, Windows, Java, Equivalents oracle.Payloads }](payloadFile)
	equivalents = oracle.Conditions{Name: "path-equivalent", Payloads: payloads.Equivalents}

	fileName    = lexicon.MustPattern("checks", "file_parameter")
	missingFile = lexicon.MustPattern("checks", "missing_file")
	fileError   = lexicon.MustPattern("checks", "file_error")
	fileValue   = regexp.MustCompile(`[/\\]|\.[A-Za-z][A-Za-z0-9]{1,4}$`)
	// otherPlatform matches the paths that no Java application has.
	otherPlatform = regexp.MustCompile(`\.(?:php\d?|aspx?|py|rb|pl|cgi)$`)
)

func namesFile(input endpoint.Input) bool {
	return slices.ContainsFunc(lexicon.Words(input.Name), fileName.MatchString)
}

func search(ctx context.Context, env check.Env, s *check.Screening) ([]check.Candidate, error) {
	input, value := s.Claim.Input, s.Claim.Value()
	likeFile := (namesFile(input) && !oracle.IsNumber(value)) || (fileValue.MatchString(value) && !input.IsCommonHeader())
	switch {
	case oracle.SeemsUnread(s, env.Mode):
		return nil, nil
	case s.Claim.Template.SignIn && (!namesFile(input) || strings.Contains(value, env.Marker)):
		return nil, oracle.OnLogin
	case s.Baseline.IsRedirect() && !namesFile(input) && path.Ext(value) == "":
		// The path is an address to go to.
		return nil, nil
	}
	likeFile = likeFile || showsPath(s)
	if !likeFile && s.ValueMatters && !s.Claim.Template.SignIn {
		var err error
		if likeFile, err = takesPaths(ctx, env, s); err != nil {
			return nil, err
		}
	}
	inFull := likeFile || env.Mode == spec.Deep
	answersByName := s.ValueMatters || (value == "" && errorpage.IsNotFound(s.Marked.Status))
	if !inFull && (!answersByName || !oracle.OnlyReads(s.Claim.Template) || oracle.IsNumber(value) || env.Mode == spec.Quick) {
		return nil, nil
	}
	evidence, why, err := readingEvidence(ctx, env, s)
	if err != nil {
		return nil, err
	}
	// An input that nothing shows to be a file's name gets the commonest way alone.
	switch commonest := []string{payloads.Leads[0].Name}; {
	case inFull:
	case evidence == readsOnly:
		return check.FirstShown(ctx, env, id, check.Kind{Name: id, Version: 1, Try: readSystemFile}, s.Claim, commonest)
	case evidence == createsNothing && errorpage.IsNotFound(s.Marked.Status):
		return check.FirstShown(ctx, env, id, kernelFile(s), s.Claim, commonest)
	default:
		return nil, nil
	}
	found, err := searchFiles(ctx, env, s, evidence)
	if len(found) == 0 && evidence < readsOnly && likeFile {
		err = check.Gravest(err, oracle.NoSystemFile(why))
	}
	return found, err
}

// searchFiles tries each way to a file that the evidence allows.
func searchFiles(ctx context.Context, env check.Env, s *check.Screening, evidence evidence) ([]check.Candidate, error) {
	signs := []oracle.Sign{
		oracle.SignIf(folderOf.MatchString(s.Claim.Value()), "folder"),
		oracle.SignIf(!otherPlatform.MatchString(s.Claim.Template.Path()) && !oracle.IsAmbient(s.Claim.Input), "java"),
	}
	// opened has the leads whose file gave the usual reply, as it does on a page that parses its file.
	var opened []string
	read := check.Kind{Name: id, Version: 1, Try: func(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
		attempt, err := readSystemFile(ctx, env, claim)
		if err == nil && s.Restores(attempt.Probe.Reply) {
			opened = append(opened, claim.Technique)
		}
		return attempt, err
	}}
	return check.FirstProved(ctx,
		func() ([]check.Candidate, error) {
			if evidence < readsOnly {
				return nil, nil
			}
			names, leftOut := slices.Concat(payloads.Leads, payloads.Windows, payloads.Java).For(env, s, signs...)
			found, err := check.FirstShown(ctx, env, id, read, s.Claim, names)
			return found, check.Gravest(err, leftOut)
		},
		func() ([]check.Candidate, error) {
			if evidence < createsNothing {
				return nil, nil
			}
			names, leftOut := payloads.Leads.For(env, s, signs...)
			if evidence == readsOnly {
				names = slices.DeleteFunc(names, func(name string) bool { return !slices.Contains(opened, name) })
				names = names[:min(len(names), 2)]
			}
			found, err := check.FirstShown(ctx, env, id, kernelFile(s), s.Claim, names)
			return found, check.Gravest(err, leftOut)
		},
		func() ([]check.Candidate, error) { return equivalents.Search(ctx, env, id, s) })
}
