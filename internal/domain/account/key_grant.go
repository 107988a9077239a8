package account

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"
)

// parentID is the key that made this one, or "".
func (k Key) parentID() string {
	if len(k.Makers) == 0 {
		return ""
	}
	return k.Makers[0].KeyID
}

// lineage gives the ids of a key, of the key that made it, and so on. Only the last can be that of a revoked one.
func (a Account) lineage(id string) (line []string) {
	for id != "" && !slices.Contains(line, id) {
		line = append(line, id)
		at, err := a.keyIndex(id)
		if err != nil {
			break
		}
		id = a.Keys[at].parentID()
	}
	return line
}

// whyKeyGone says why what a key made must wait, or gives "" while that key works.
func (a Account) whyKeyGone(id string, now time.Time) string {
	for _, each := range a.lineage(id) {
		if at, err := a.keyIndex(each); err != nil {
			return "the key " + each + " was revoked"
		} else if a.Keys[at].expired(now) {
			return "the key " + each + " has expired"
		}
	}
	return ""
}

func (k Key) grant() Grant {
	access := "full"
	if k.ReadOnly {
		access = "read-only"
	}
	return Grant{
		ID: k.ID, Kind: KeyGrant, Makers: k.Makers.Or(k.UserEmail, k.CreatedAt), CreatedAt: k.CreatedAt,
		Summary: fmt.Sprintf("%q, ending in %s: %s access, held by %s", k.Name, k.Hint, access, cmp.Or(k.UserEmail, "no user")),
	}
}

// KeyGrants is a GrantSource.
func (s Service) KeyGrants(ctx context.Context, accountID string) (grants []Grant, _ error) {
	record, err := s.load(ctx, accountID)
	for at, key := range record.Value.Keys {
		if key.expired(s.Now()) {
			continue
		}
		grant := key.grant()
		grant.Delete = func(ctx context.Context, caller Caller) error { return s.RevokeKey(ctx, caller, key.ID) }
		grant.Adopt = func(ctx context.Context, caller Caller) error {
			ops, err := s.holderRemains(ctx, caller)
			if err != nil {
				return err
			}
			record.Value.adoptKey(caller, at)
			return s.Table.Write(ctx, append(append(ops, caller.DidAll(s.Now(), grant.Adopted())...), record.Save())...)
		}
		grants = append(grants, grant)
	}
	return grants, err
}

// adoptKey leaves a key with its holder, so that it gains no rights. One without becomes the caller's,
// and is capped if another key made it, since whoever has an account key can make more.
func (a *Account) adoptKey(caller Caller, at int) {
	key := &a.Keys[at]
	if key.UserID == "" && caller.UserID != "" {
		key.UserID, key.UserEmail, key.Capped = caller.UserID, caller.Actor, key.parentID() != ""
	}
	maker := Maker{Name: caller.Actor, KeyID: caller.KeyID}
	if slices.Contains(a.lineage(caller.KeyID), key.ID) { // no key may depend on itself
		maker.KeyID = key.parentID()
	}
	key.Makers = Makers{maker}
}
