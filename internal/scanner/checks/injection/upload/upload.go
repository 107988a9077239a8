// Package upload finds uploads that the server runs, serves as a page, or stores outside their folder.
// Every file has a fresh name that begins with the scan's marker, so that it replaces no other.
package upload

import (
	"context"
	"embed"
	"fmt"
	"slices"

	"assay/internal/scanner/check"
	"assay/internal/scanner/check/oracle"
	"assay/internal/scanner/crawl"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
)

//go:embed advice
var advice embed.FS

const (
	// formatDetail names the format that the form takes, and folderDetail is where it served such a file under its own name.
	formatDetail, folderDetail = "format", "folder"

	notServed check.Skipped = "No uploaded file was found again: text, PNG, GIF, JPEG and PDF were refused, or no page links to them. " +
		"Scan as a user who is shown the files, with their pages in scope, or test the form by hand."
)

// flaw is what sets one check of uploads apart.
type flaw struct {
	id         string
	techniques []string
	// try sends one technique's file. The form has taken an ordinary one.
	try func(ctx context.Context, f *form, technique string) (check.Attempt, error)
}

func (w flaw) check() check.Check {
	return check.Check{
		ID: w.id, Class: "file_upload", Advice: advice, AnyRequest: true,
		Parts: fileFields, Part: w.search, Kinds: []check.Kind{w.kind()},
	}
}

// kind is exclusive, since a form may keep only its latest file.
func (w flaw) kind() check.Kind {
	return check.Kind{Name: w.id, Version: 1, Costly: true, Exclusive: true, Try: w.replay}
}

func partOf(route crawl.Route, in endpoint.Input) string {
	return route.RouteKey() + "?" + route.Commands() + " " + in.Name
}

func fileFields(env check.Env) []string {
	var parts []string
	for _, route := range env.Surface.Routes {
		for _, in := range route.Files() {
			parts = append(parts, partOf(route, in))
		}
	}
	slices.Sort(parts)
	return slices.Compact(parts)
}

func fieldOf(env check.Env, part string) (crawl.Route, endpoint.Input) {
	for _, route := range env.Surface.Routes {
		for _, in := range route.Files() {
			if partOf(route, in) == part {
				return route, in
			}
		}
	}
	return crawl.Route{}, endpoint.Input{}
}

func (w flaw) search(ctx context.Context, env check.Env, part string) ([]check.Candidate, error) {
	route, in := fieldOf(env, part)
	env, _ = env.As(route.As)
	switch err := mayUpload(env, route.Template); {
	case err != nil:
		return nil, err
	case route.NotTested != "":
		return nil, check.Skipped("A form that takes a file got no probe: " + route.NotTested + ".")
	}
	f := newForm(env, check.Claim{Template: route.Template, Input: in, Marker: env.Marker, Related: nearestPages(env, route.Template)})
	if err := f.learn(ctx); err != nil {
		return nil, err
	}
	attempt, technique, err := w.tryEach(ctx, f, w.techniques)
	switch {
	case attempt.Shown:
		f.claim.Technique = technique
		return []check.Candidate{check.NewCandidate(w.id, w.kind(), f.claim)}, nil
	case err == nil && attempt.Doubt != "":
		err = check.Skipped(attempt.Doubt)
	}
	return nil, err
}

// replay tries the recorded technique and then the others, since a fix that stops only one is none.
func (w flaw) replay(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
	if !slices.Contains(w.techniques, claim.Technique) || !slices.Contains(claim.Template.Files(), claim.Input) {
		return check.Attempt{}, claim.UnknownTechnique()
	}
	if err := mayUpload(env, claim.Template); err != nil {
		return check.Attempt{}, err
	}
	f := newForm(env, claim)
	if err := f.learn(ctx); check.IsSkipped(err) {
		return check.Attempt{Probe: f.ordinary.sent, Doubt: "Even an ordinary file was not found again after its upload."}, nil
	} else if err != nil {
		return check.Attempt{}, err
	}
	attempt, _, err := w.tryEach(ctx, f, check.Distinct(append([]string{claim.Technique}, w.techniques...)))
	attempt.Fixed = !attempt.Shown && attempt.Doubt == ""
	return attempt, err
}

// tryEach gives the first attempt that shows the flaw, or else the first that is in doubt.
func (w flaw) tryEach(ctx context.Context, f *form, techniques []string) (result check.Attempt, shownBy string, failure error) {
	for _, technique := range techniques {
		attempt, err := w.try(ctx, f, technique)
		switch {
		case check.IsFatal(ctx, err):
			return check.Attempt{}, "", err
		case err != nil:
			failure = check.Gravest(failure, err)
		case attempt.Shown:
			return attempt, technique, nil
		case result.Doubt == "":
			result = attempt
		}
	}
	return result, "", failure
}

// mayUpload needs the route to be allowed, even where it leads to a record of the scan's own: no clean-up would remove the files.
func mayUpload(env check.Env, t endpoint.Template) error {
	request := t.Request()
	request.Probe = true
	switch refusal := env.User.Gate.Refusal(request); {
	case refusal != nil && refusal.Rule == gate.RuleWrites && refusal.AllowWrite != "":
		return held(refusal.AllowWrite)
	case refusal != nil:
		return refusal
	case !env.User.Gate.Lifted(request):
		return held(t.Method + " " + t.Route)
	case t.SignIn:
		return oracle.OnLogin
	}
	return nil
}

func held(allowWrite string) error {
	return check.Skipped(fmt.Sprintf("The write policy holds uploads. To allow one, add %q to allow_writes (--allow-write).", allowWrite))
}
