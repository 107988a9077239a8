package finding

import (
	"context"
	"slices"

	"assay/internal/platform/lists"
)

// A flaw is kept under the key that its fingerprint holds, and shown under the name that its application has now.

// named completes findings, unless reading them failed.
func (s Service) named(ctx context.Context, accountID string, findings []Finding, err error) ([]Finding, error) {
	if err != nil || len(findings) == 0 {
		return findings, err
	}
	names, err := s.Scans.ApplicationNames(ctx, accountID)
	for i := range findings {
		findings[i].ApplicationName = names.Of(findings[i].Application)
	}
	return findings, err
}

// currentName takes any name that an application has had, or "".
func (f Flaws) currentName(ctx context.Context, application string) (string, error) {
	group, err := f.service.Scans.GroupNamed(ctx, f.caller.AccountID, application)
	return f.names.Of(group.Key), err
}

// readGroups reads the counts of every key that an application has, or with "" those of the account.
func (f *Flaws) readGroups(ctx context.Context, application string) (err error) {
	if f.names, err = f.service.Scans.ApplicationNames(ctx, f.caller.AccountID); err != nil {
		return err
	}
	name, err := f.currentName(ctx, application)
	if err != nil {
		return err
	}
	var keys []string
	for key, each := range f.names {
		if each == name {
			keys = append(keys, key)
		}
	}
	if f.names[name] == "" {
		keys = append(keys, name)
	}
	groups, err := lists.TryMap(keys, func(key string) ([]sizedGroup, error) { return f.service.groups(ctx, f.caller.AccountID, key) })
	f.groups = slices.Concat(groups...)
	return err
}

// BacklogOf gives one application's, by its name.
func (f Flaws) BacklogOf(name string) Backlog {
	f.groups = lists.Filter(f.groups, func(g sizedGroup) bool { return f.names.Of(g.Application) == name })
	return f.Backlog()
}

// HasFlaws reports whether any flaw, in any status, is kept under a key.
func (s Service) HasFlaws(ctx context.Context, accountID, key string) (bool, error) {
	groups, err := s.groups(ctx, accountID, key)
	return len(groups) > 0, err
}

// Severities lists those that have a flaw, the gravest first.
func (c Counts) Severities() []Severity {
	return lists.Filter(Severities, func(s Severity) bool { return c[s] > 0 })
}
