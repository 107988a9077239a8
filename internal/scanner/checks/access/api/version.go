package api

import (
	"context"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check"
	"assay/internal/scanner/checks/access/authorization"
	"assay/internal/scanner/crawl"
	"assay/internal/scanner/endpoint"
)

const (
	versionID    = "old-api-version"
	olderVersion = "older"
	// viewerDetail names the user whom the present version refuses.
	viewerDetail = "viewer"
	maxOlder     = 3
	// olderShare allows for members that were added or renamed since.
	olderShare = 0.5
)

var versionStep = regexp.MustCompile(`(?i)/v(\d{1,2})(?:/|$)`)

// OldVersion finds routes whose earlier version still answers someone whom the present one refuses.
func OldVersion() check.Check {
	return check.Check{
		ID: versionID, Class: "old_api_versions", Advice: advice, Needs: check.Needs{Login: true},
		Endpoint: searchVersions, Kinds: []check.Kind{versionKind},
	}
}

var versionKind = check.Kind{Name: versionID, Version: 1, Costly: true, Try: tryVersion}

// olderOf gives a GET under its earlier versions, latest first.
func olderOf(t endpoint.Template) []endpoint.Template {
	at := versionStep.FindStringSubmatchIndex(t.Path())
	if at == nil || !isPlainGet(t) {
		return nil
	}
	present, _ := strconv.Atoi(t.Path()[at[2]:at[3]]) // The pattern matched digits.
	step := endpoint.Input{In: endpoint.Path, Name: strconv.Itoa(strings.Count(t.Path()[:at[2]], "/"))}
	var older []endpoint.Template
	for version := present - 1; version >= max(1, present-maxOlder); version-- {
		old := check.Page(t.Set(step, t.Path()[at[2]-1:at[2]]+strconv.Itoa(version)).URL)
		old.Header = t.Header
		older = append(older, old)
	}
	return older
}

func searchVersions(ctx context.Context, env check.Env, visit *check.Visit) ([]check.Candidate, error) {
	older := olderOf(visit.Claim.Template)
	if len(older) == 0 {
		return nil, env.Inapplicable(func(r crawl.Route) bool { return len(olderOf(r.Template)) > 0 },
			"No route has a version above the first in its path, such as /v2/.")
	}
	if len(valuesOf(visit.Exchange)) == 0 || env.User.Authentication == nil {
		return nil, nil
	}
	viewers := []string{spec.Anonymous}
	isOther := func(u check.User) bool { return u.Name != env.User.Name && authorization.IsUnprivileged(u) }
	if other, has := check.Find(env.Users, isOther); has {
		viewers = append(viewers, other.Name)
	}
	for _, old := range older {
		own, err := env.SendProbe(ctx, old)
		if err != nil {
			return nil, err
		} else if len(valuesOf(own)) == 0 {
			continue
		}
		old.As = visit.Claim.Template.As
		for _, viewer := range viewers {
			claim := check.Claim{
				Template: old, Related: []endpoint.Template{visit.Claim.Template}, Details: map[string]string{viewerDetail: viewer},
				Marker: env.Marker, Baseline: check.BehaviourOf(own.Reply), Digest: check.DigestOf(own.Reply, old.URL, "").Sample(),
			}
			if found, err := check.FirstShown(ctx, env, versionID, versionKind, claim, []string{olderVersion}); len(found) > 0 || err != nil {
				return found, err
			}
		}
	}
	return nil, nil
}

func tryVersion(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
	viewer := claim.Details[viewerDetail]
	if claim.Technique != olderVersion || len(claim.Related) != 1 || !isPlainGet(claim.Related[0]) || viewer == "" {
		return check.Attempt{}, claim.UnknownTechnique()
	}
	own, err := env.SendProbe(ctx, claim.Related[0])
	if err != nil {
		return check.Attempt{}, err
	}
	control, err := get(ctx, env, viewer, claim.Related[0])
	if err != nil {
		return check.Attempt{}, err
	}
	probe, err := get(ctx, env, viewer, claim.Template)
	if err != nil {
		return check.Attempt{}, err
	}
	data := valuesOf(own)
	lostLogin := viewer != spec.Anonymous && slices.Contains([]int{control.Reply.Status, probe.Reply.Status}, http.StatusUnauthorized)
	switch {
	case len(data) == 0 || !isRefused(control) || lostLogin:
		return check.Attempt{Probe: probe, Doubt: "The present version no longer serves its user and refuses the other."}, nil
	case shareOf(data, valuesOf(probe)) < olderShare || shareOf(data, valuesOf(probe))*float64(len(data)) < 2:
		// A version that was retired is not found, or gone, while the present one works.
		return check.Attempt{Probe: probe, Fixed: isRefused(probe) || probe.Reply.Status == http.StatusGone}, nil
	}
	attempt := check.Attempt{
		Shown: true, Probe: probe, Control: &control, Evidence: "The reply holds the data that the present version gives its rightful user.",
		Detail: fmt.Sprintf("The control, %s, refuses the same request from the user %q.", claim.Related[0].Path(), viewer),
	}
	if viewer == spec.Anonymous {
		attempt.Variant = spec.Anonymous
		attempt.Detail = "The control, " + claim.Related[0].Path() + ", refuses the same request with no login."
	}
	return attempt, nil
}
