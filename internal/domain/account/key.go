package account

import (
	"cmp"
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"slices"
	"strings"
	"time"

	"assay/internal/platform/ids"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
)

// Key is an API key without its secret.
type Key struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Hash needs no salt or stretching: the secret is random and long.
	Hash string `json:"hash"`
	// Hint is the end of the secret, by which a person can tell keys apart.
	Hint      string     `json:"hint"`
	ReadOnly  bool       `json:"read_only,omitempty"`
	CreatedAt time.Time  `json:"created_at"`
	ExpiresAt *time.Time `json:"expires_at,omitempty"`
	// UserID and UserEmail name the user who holds the key. They are empty for a key of the account itself.
	UserID    string `json:"user_id,omitempty"`
	UserEmail string `json:"user_email,omitempty"`
	// Capped keeps a key that a user holds to the powers of an account key.
	Capped bool `json:"capped,omitempty"`
	// First marks the key that came with the account.
	First bool `json:"first,omitempty"`
	// Makers name no user, since a key goes with its holder.
	Makers Makers `json:"makers,omitempty"`
	// Waiting is set in a list, for a key that waits for an owner.
	Waiting string `json:"-"`
}

// IssuedKey is a new key with its secret, which cannot be had again.
type IssuedKey struct {
	Key
	// Secret is empty in the answer to a repeated request.
	Secret string
}

// KeyRequest asks for a key.
type KeyRequest struct {
	Name      string     `json:"name"`
	ReadOnly  bool       `json:"read_only,omitempty" doc:"Any write with such a key gets 403."`
	ExpiresAt *time.Time `json:"expires_at,omitempty" doc:"By default, and at the latest, that of the key which asks."`

	first bool
}

const (
	// A secret is this prefix, the body of its account's id, and a random part.
	secretPrefix = "assay_"
	maxKeys      = 100
)

func hashSecret(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}

func (k Key) expired(now time.Time) bool { return k.ExpiresAt != nil && !now.Before(*k.ExpiresAt) }

func (a *Account) issue(caller Caller, request KeyRequest, now time.Time) IssuedKey {
	secret := secretPrefix + strings.TrimPrefix(a.ID, idPrefix+"_") + ids.Secret()
	key := Key{
		ID: ids.New("key"), Name: request.Name, Hash: hashSecret(secret), Hint: secret[len(secret)-4:],
		ReadOnly: request.ReadOnly, CreatedAt: now, ExpiresAt: caller.KeyExpiresAt,
		Capped: caller.KeyCapped, First: request.first, Makers: Makers{{Name: caller.Actor, KeyID: caller.KeyID}},
	}
	if request.ExpiresAt != nil {
		key.ExpiresAt = new(request.ExpiresAt.UTC())
	}
	if caller.UserID != "" {
		key.UserID, key.UserEmail = caller.UserID, caller.Actor
	}
	a.Keys = append(a.Keys, key)
	return IssuedKey{Key: key, Secret: secret}
}

func (a Account) keyIndex(id string) (int, error) {
	if at := slices.IndexFunc(a.Keys, func(k Key) bool { return k.ID == id }); at >= 0 {
		return at, nil
	}
	return 0, problem.Missing("key", id)
}

// Authenticate finds the caller that a key's secret stands for, and its limits.
func (s Service) Authenticate(ctx context.Context, secret string) (Caller, Limits, error) {
	unknown := problem.New(problem.Unauthorized, "the API key is not valid, or was revoked")
	body, ok := strings.CutPrefix(secret, secretPrefix)
	if !ok || len(body) <= ids.Length {
		return Caller{}, Limits{}, unknown
	}
	record, err := s.load(ctx, idPrefix+"_"+body[:ids.Length])
	if err != nil && problem.CodeOf(err) != problem.NotFound {
		return Caller{}, Limits{}, err
	}
	account, hash := record.Value, []byte(hashSecret(secret))
	for _, key := range account.Keys {
		if subtle.ConstantTimeCompare([]byte(key.Hash), hash) != 1 {
			continue
		}
		if key.expired(s.Now()) {
			return Caller{}, Limits{}, problem.New(problem.Unauthorized, "the API key expired at %s", key.ExpiresAt.Format(time.RFC3339))
		}
		if reason := account.whyKeyGone(key.ID, s.Now()); reason != "" {
			return Caller{}, Limits{}, problem.New(problem.Unauthorized, "the API key waits for an owner to adopt it, because %s", reason)
		}
		return Caller{
			AccountID: account.ID, Actor: cmp.Or(key.UserEmail, account.Email), UserID: key.UserID,
			KeyID: key.ID, ReadOnly: key.ReadOnly, KeyExpiresAt: key.ExpiresAt, KeyCapped: key.Capped,
		}, account.Limits, nil
	}
	return Caller{}, Limits{}, unknown
}

// CreateKey issues a key for the caller's account.
func (s Service) CreateKey(ctx context.Context, caller Caller, request KeyRequest) (IssuedKey, error) {
	request.Name = strings.TrimSpace(request.Name)
	load := func(id string) (IssuedKey, error) {
		account, err := s.Get(ctx, caller)
		if err != nil {
			return IssuedKey{}, err
		}
		at, err := account.keyIndex(id)
		if err != nil {
			return IssuedKey{}, err
		}
		return IssuedKey{Key: account.Keys[at]}, nil
	}
	return CreateOnce(ctx, s.Table, caller, KeyCreated, load, func() (IssuedKey, error) {
		if err := request.check(caller, s.Now()); err != nil {
			return IssuedKey{}, err
		}
		record, err := s.load(ctx, caller.AccountID)
		if err != nil {
			return IssuedKey{}, err
		}
		if len(record.Value.Keys) >= maxKeys {
			record.Value.Keys = slices.DeleteFunc(record.Value.Keys, func(k Key) bool { return k.expired(s.Now()) })
		}
		if len(record.Value.Keys) >= maxKeys {
			return IssuedKey{}, problem.New(problem.InvalidState, "the account has %d keys already: revoke one first", maxKeys)
		}
		ops, err := s.holderRemains(ctx, caller)
		if err != nil {
			return IssuedKey{}, err
		}
		key := record.Value.issue(caller, request, s.Now())
		ops = append(ops, record.Save())
		return key, s.Table.Write(ctx, append(caller.Did(s.Now(), KeyCreated, key.ID, key.Name), ops...)...)
	})
}

func (r KeyRequest) check(caller Caller, now time.Time) error {
	switch {
	case r.Name == "":
		return problem.Invalid("name", "is required")
	case r.ExpiresAt != nil && !r.ExpiresAt.After(now):
		return problem.Invalid("expires_at", "is in the past")
	case r.ExpiresAt != nil && r.ExpiresAt.UTC().Year() > 9999:
		return problem.Invalid("expires_at", "is after the year 9999")
	case r.ExpiresAt != nil && caller.Limit(*r.ExpiresAt).Before(*r.ExpiresAt):
		return problem.Invalid("expires_at", "is after %s, when the key that asks expires", caller.KeyExpiresAt.Format(time.RFC3339))
	}
	return problem.CheckLabel("name", r.Name, 100)
}

// Keys lists the account's keys, newest first.
func (s Service) Keys(ctx context.Context, caller Caller, window table.Window) (table.List[Key], error) {
	account, err := s.Get(ctx, caller)
	for i, key := range account.Keys {
		if !key.expired(s.Now()) {
			account.Keys[i].Waiting = account.whyKeyGone(key.ID, s.Now())
		}
	}
	slices.Reverse(account.Keys)
	return table.Slice(account.Keys, window), err
}

// RevokeKey makes a key useless from the next request on, and what it made then waits for an owner.
// A key that revokes one from which it stems goes on working, which is how a key is rotated.
func (s Service) RevokeKey(ctx context.Context, caller Caller, id string) error {
	return caller.Write(ctx, s.Table, KeyRevoked, func() error {
		record, err := s.load(ctx, caller.AccountID)
		if err != nil {
			return err
		}
		at, err := record.Value.keyIndex(id)
		if err != nil {
			return err
		}
		revoked := record.Value.Keys[at]
		if revoked.UserID != caller.UserID || caller.KeyCapped && !revoked.Capped {
			if err := caller.Needs(ctx, s.Table, RevokeOthersKeys); err != nil {
				return err
			}
		}
		if own, err := record.Value.keyIndex(caller.KeyID); err == nil && slices.Contains(record.Value.lineage(caller.KeyID), id) {
			record.Value.Keys[own].Makers, record.Value.Keys[own].First = revoked.Makers, revoked.First
		}
		audit := caller.Did(s.Now(), KeyRevoked, id, revoked.Name)
		record.Value.Keys = slices.Delete(record.Value.Keys, at, at+1)
		return s.Table.Write(ctx, append(audit, record.Save())...)
	})
}
