package exposure

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check"
	"assay/internal/scanner/endpoint"
)

//go:embed listings.txt
var listingSignatures string

const (
	listingID = "directory-listing"
	// maxFolders bounds the folders that are asked for, and quickFolders those of a quick scan.
	maxFolders, quickFolders = 60, 15
)

// Listing finds folders whose files the server lists, once for each top folder.
func Listing() check.Check {
	return check.Check{ID: listingID, Class: "directory_listing", Advice: advice, Site: searchListings, Kinds: []check.Kind{listingKind()}}
}

func listingKind() check.Kind { return check.Kind{Name: listingID, Version: 1, Try: tryListing} }

func searchListings(ctx context.Context, env check.Env, address string) ([]check.Candidate, error) {
	origin, limit := check.Page(address).Origin(), maxFolders
	if env.Mode == spec.Quick {
		limit = quickFolders
	}
	folders, failure := knownFolders(ctx, env, address)
	if check.IsFatal(ctx, failure) {
		return nil, failure
	}
	var skipped error
	if len(folders) > limit {
		folders = folders[:limit]
		skipped = check.Skipped(fmt.Sprintf("Only %d of the site's folders were tried. Scan its parts one at a time, with scope.include.", limit))
	}
	slices.SortStableFunc(folders, byDepth)
	var found []check.Candidate
	listed := map[string]bool{}
	for _, folder := range folders {
		top, _, _ := strings.Cut(folder[1:], "/")
		if listed[top] || listed[""] {
			continue
		}
		claim := check.Claim{Template: check.Page(origin + folder), Marker: env.Marker}
		attempt, err := tryListing(ctx, env, claim)
		if check.IsFatal(ctx, err) {
			return found, err
		}
		if failure = cmp.Or(failure, unlessRefused(err)); attempt.Shown {
			claim.Baseline, listed[top] = check.BehaviourOf(attempt.Probe.Reply), true
			found = append(found, check.NewCandidate(listingID, listingKind(), claim))
		}
	}
	return found, cmp.Or(failure, skipped)
}

func tryListing(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
	probe, err := read(ctx, env, claim.Template.URL)
	if err != nil {
		return check.Attempt{}, err
	}
	if !listsFiles(probe) {
		status := probe.Reply.Status
		return check.Attempt{Probe: probe, Fixed: status == http.StatusOK || status == http.StatusForbidden || status == http.StatusNotFound}, nil
	}
	control, err := read(ctx, env, claim.Template.URL+env.FreshMarker()+"/")
	if err != nil || listsFiles(control) {
		return check.Attempt{Probe: probe, Doubt: "A folder that cannot exist is listed too."}, err
	}
	return check.Attempt{
		Shown: true, Probe: probe, Control: &control, Evidence: "The reply is a generated list of the folder's files.",
		Detail: "Its reply is a listing with at least one entry, which a made-up folder did not give.",
	}, nil
}

// listingPage matches what web servers and their modules write above a listing.
var listingPage = check.MustCompileAny("(?i)", listingSignatures)

func listsFiles(exchange check.Exchange) bool {
	reply := exchange.Reply
	folder, err := url.Parse(exchange.Request.URL)
	if err != nil || reply.Status != http.StatusOK || !reply.IsHTML() || !listingPage.Match(reply.Body) {
		return false
	}
	return slices.ContainsFunc(references(folder, reply, "a"), func(entry *url.URL) bool {
		return strings.HasPrefix(entry.Path, folder.Path) && entry.Path != folder.Path
	})
}

// read asks for the whole of a page or script.
func read(ctx context.Context, env check.Env, address string) (check.Exchange, error) {
	return env.Send(ctx,
		endpoint.Request{Method: http.MethodGet, URL: address, Header: http.Header{}, Probe: true, Large: scriptName.MatchString(address)})
}
