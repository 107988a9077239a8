package scan

import (
	"context"

	"assay/internal/platform/table"
)

// savedAt gives the application of a scan's group, if its target is on the scan's origin now. Otherwise it has no id.
func (s Service) savedAt(ctx context.Context, scan Scan) (Saved, error) {
	if scan.ID == "" {
		return Saved{}, nil
	}
	saved, err := table.LoadOrNew[Saved](ctx, s.Table, SavedKey(scan.AccountID, scan.GroupKey()))
	if saved.Value.Origin != scan.Origin {
		return Saved{}, err
	}
	return saved.Value, err
}

// IsOfSavedTarget reports whether a scan is of the origin that its saved application has as its target, and so of no preview.
func (s Service) IsOfSavedTarget(ctx context.Context, scan Scan) (bool, error) {
	saved, err := s.savedAt(ctx, scan)
	return saved.ID != "", err
}

// AuthoriseRetest is Authorise for a replay of a scan's finding, which may name further routes to allow.
// If the scan's login came from an application, or went into one, it has the login that the application has now.
func (s Service) AuthoriseRetest(ctx context.Context, scan Scan, allowWrites []string) (Authorisation, error) {
	request, err := s.request(ctx, scan)
	if err != nil {
		return Authorisation{}, err
	}
	saved, err := s.savedAt(ctx, scan)
	if err != nil {
		return Authorisation{}, err
	}
	if saved.ID != "" && (scan.ApplicationID == saved.ID || scan.ID == saved.SourceID) {
		current, err := s.OpenConfiguration(ctx, scan.AccountID, saved.Configuration)
		if err != nil {
			return Authorisation{}, err
		}
		request = request.withLoginOf(current.request)
	}
	request.AllowWrites = append(request.AllowWrites, allowWrites...)
	return s.authoriseStored(ctx, scan, request)
}

// withLoginOf takes another request's secrets, with all that decides where they go. If that one lacks an origin, nothing changes.
func (r stored) withLoginOf(other stored) stored {
	if firstNew(other.originsInScope(), r.originsInScope()) != "" {
		return r
	}
	r.Authentication, r.Identities, r.Headers, r.Retired = other.Authentication, other.Identities, other.Headers, other.Retired
	r.Target, r.TLS, r.APIDescription, r.Instructions = other.Target, other.TLS, other.APIDescription, other.Instructions
	return r
}
