package target

import (
	"context"
	"slices"

	"assay/internal/domain/account"
)

// exceeds reports whether the ceilings permit anything that others do not.
func (c Ceilings) exceeds(other Ceilings) bool {
	return c.Writes.Exceeds(other.Writes) || c.RequestsPerSecond > other.RequestsPerSecond || c.AllowModel && !other.AllowModel ||
		slices.ContainsFunc(other.Exclude, func(pattern string) bool { return !slices.Contains(c.Exclude, pattern) })
}

// mayReplace refuses a caller who would lift ceilings without the power to.
func (s Service) mayReplace(ctx context.Context, caller account.Caller, before, after Ceilings) error {
	if !after.exceeds(before) {
		return nil
	}
	return caller.Needs(ctx, s.Table, account.LiftCeilings)
}

// ceilingsWithout gives what binds a target's host when the target is not there. Adding or deleting one can lift that, as an edit can.
func (s Service) ceilingsWithout(ctx context.Context, accountID string, t Target) (Ceilings, error) {
	records, err := s.recordsFor(ctx, accountID, Address{Host: t.Host, Port: t.Port})
	return Claim{}.lower(Test.ceilings(), slices.DeleteFunc(records, func(other Target) bool { return other.ID == t.ID })), err
}
