// Package exposure finds files that a server should not hand out. A file counts
// by its content, never by its status, and only when a like name that cannot
// exist does not give the same.
package exposure

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check"
	"assay/internal/scanner/crawl"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
)

//go:embed advice
var advice embed.FS

const id = "exposed-file"

// Check finds secrets, repositories, backups and diagnostic pages.
func Check() check.Check {
	return check.Check{ID: id, Class: "exposed_files", Advice: advice, Site: searchSite, Endpoint: searchCopies, Kinds: []check.Kind{kind()}}
}

func kind() check.Kind { return check.Kind{Name: id, Version: 1, Try: try} }

// guess is an address that may hold a file of one signature.
type guess struct{ address, signature string }

// searchSite looks in the origin's root and in the folder of the address.
func searchSite(ctx context.Context, env check.Env, address string) ([]check.Candidate, error) {
	page := check.Page(address)
	path := page.Path()
	var guesses []guess
	for _, folder := range slices.Compact([]string{"/", path[:strings.LastIndexByte(path, '/')+1]}) {
		for _, s := range signatures {
			for i, name := range s.Paths {
				if i < 2 || env.Mode != spec.Quick {
					guesses = append(guesses, guess{page.Origin() + folder + name, s.Name})
				}
			}
		}
	}
	return search(ctx, env, guesses)
}

var serverScript = regexp.MustCompile(`\.(php|jsp|aspx)$`)

// searchCopies looks for what an editor or a hasty backup left beside a script.
func searchCopies(ctx context.Context, env check.Env, visit *check.Visit) ([]check.Candidate, error) {
	t := visit.Claim.Template
	switch {
	case t.Route != t.Path() || !serverScript.MatchString(t.Route) || !isFirstOfScript(env, visit.Route):
		return nil, nil
	case env.Mode == spec.Quick:
		return nil, check.Skipped("A quick scan looks for no copies of scripts: use mode standard.")
	}
	var guesses []guess
	for _, ending := range []string{".bak", "~", ".old"} {
		guesses = append(guesses, guess{t.Origin() + t.Path() + ending, serverSource})
	}
	found, err := search(ctx, env, guesses)
	if outOfScope(err) {
		err = nil
	}
	return found, err
}

// isFirstOfScript picks one of the routes that a script serves. Without a surface, any is.
func isFirstOfScript(env check.Env, route crawl.Route) bool {
	if env.Surface == nil {
		return true
	}
	first, found := check.Find(env.Surface.Routes, func(r crawl.Route) bool {
		return r.NotTested == "" && r.Route == route.Route && r.Origin() == route.Origin()
	})
	return !found || first.Method == route.Method && first.URL == route.URL && first.Body == route.Body
}

// search passes over guesses that are out of scope, unless all of them are.
func search(ctx context.Context, env check.Env, guesses []guess) ([]check.Candidate, error) {
	var found []check.Candidate
	var failure, refusal error
	answered := false
	for _, g := range guesses {
		claim := check.Claim{Template: check.Page(g.address), Technique: g.signature, Marker: env.Marker}
		attempt, err := look(ctx, env, claim)
		switch {
		case check.IsFatal(ctx, err):
			return found, err
		case outOfScope(err):
			refusal = err
			continue
		case err != nil:
			failure = cmp.Or(failure, err)
		case attempt.Shown:
			claim.Baseline = check.BehaviourOf(attempt.Control.Reply)
			found = append(found, check.NewCandidate(id, kind(), claim))
		}
		answered = true
	}
	if !answered {
		return nil, refusal
	}
	return found, failure
}

func outOfScope(err error) bool {
	refused, ok := errors.AsType[*gate.RefusedError](err)
	return ok && refused.Rule == gate.RuleScope
}

// try takes any answer without the file as a fix, a denial too, provided that a
// missing file is answered as it was.
func try(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
	attempt, err := look(ctx, env, claim)
	if err != nil || attempt.Control != nil {
		return attempt, err
	}
	control, err := askForMissing(ctx, env, claim)
	if err != nil {
		return check.Attempt{}, err
	}
	attempt.Fixed = check.BehaviourOf(control.Reply) == claim.Baseline && attempt.Probe.Reply.Status < http.StatusInternalServerError
	return attempt, nil
}

// look asks for the file, and for its control only if it seems to be there.
func look(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
	s, known := check.Find(signatures, func(s signature) bool { return s.Name == claim.Technique })
	if !known {
		return check.Attempt{}, claim.UnknownTechnique()
	}
	probe, err := fetch(ctx, env, claim.Template.URL)
	if err != nil {
		return check.Attempt{}, err
	}
	evidence, matched := s.match(probe.Reply)
	if !matched {
		return check.Attempt{Probe: probe}, nil
	}
	control, err := askForMissing(ctx, env, claim)
	if err != nil {
		return check.Attempt{}, err
	}
	if _, catchAll := s.match(control.Reply); catchAll {
		return check.Attempt{Probe: probe, Control: &control, Doubt: "A name that cannot exist gives the same content."}, nil
	}
	return check.Attempt{
		Shown: true, Probe: probe, Control: &control, Variant: s.Variant,
		Detail:   "Its content is that of " + s.What + ", which a made-up name beside it did not give.",
		Evidence: cmp.Or(evidence, "The reply begins as "+s.What+" does."), Excerpt: check.EvidenceOnly,
	}, nil
}

// askForMissing puts a marker before the file's name, and so keeps its extension.
func askForMissing(ctx context.Context, env check.Env, claim check.Claim) (check.Exchange, error) {
	address := claim.Template.URL
	name := strings.LastIndexByte(strings.TrimSuffix(address, "/"), '/') + 1
	return fetch(ctx, env, address[:name]+env.FreshMarker()+address[name:])
}

// fetch asks for the start only: a signature needs no more, and a dump is not ours to copy.
func fetch(ctx context.Context, env check.Env, address string) (check.Exchange, error) {
	request := check.Page(address).Request()
	request.Header.Set("Range", "bytes=0-32767")
	request.Probe = true
	return env.Send(ctx, request)
}

var startsAsPage = regexp.MustCompile(`\A\s*<`)

func (s signature) match(reply *endpoint.Response) (evidence string, matched bool) {
	// The declared type says little: servers label unknown files as they please.
	if (reply.Status != http.StatusOK && reply.Status != http.StatusPartialContent) || (!s.InPage && startsAsPage.Match(reply.Body)) {
		return "", false
	}
	groups := s.Pattern.FindSubmatch(reply.Body)
	if groups == nil {
		return "", false
	}
	return string(groups[1]), true
}
