package user

import (
	"context"
	"crypto/subtle"
	"encoding/base64"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/crypto/argon2"

	"assay/internal/platform/ids"
	"assay/internal/platform/problem"
)

const (
	shortestPassword, longestPassword = 12, 256

	hashKiB, hashPasses, hashBytes = 19 << 10, 2, 32
)

// hashing bounds the hashes under way, and so the memory that a flood of sign-ins can take.
var hashing = make(chan struct{}, 4)

// hashPassword gives an argon2id hash in the PHC format, which names its cost. The salt stands in it as given.
func hashPassword(ctx context.Context, password, salt string) (string, error) {
	select {
	case hashing <- struct{}{}:
		defer func() { <-hashing }()
	case <-ctx.Done():
		return "", ctx.Err()
	}
	raw, err := base64.RawStdEncoding.DecodeString(salt)
	key := argon2.IDKey([]byte(password), raw, hashPasses, hashKiB, 1, hashBytes)
	return fmt.Sprintf("$argon2id$v=%d$m=%d,t=%d,p=1$%s$%s", argon2.Version, hashKiB, hashPasses, salt,
		base64.RawStdEncoding.EncodeToString(key)), err
}

func newPasswordHash(ctx context.Context, field, password string) (string, error) {
	if length := utf8.RuneCountInString(password); length < shortestPassword || length > longestPassword {
		return "", problem.Invalid(field, "must have %d to %d characters", shortestPassword, longestPassword)
	}
	return hashPassword(ctx, password, base64.RawStdEncoding.EncodeToString([]byte(ids.Secret())))
}

// passwordMatches does the same work for an empty hash, which nothing matches.
func passwordMatches(ctx context.Context, hash, password string) (bool, error) {
	var salt string
	if parts := strings.Split(hash, "$"); len(parts) == 6 {
		salt = parts[4]
	}
	again, err := hashPassword(ctx, password, salt)
	return err == nil && subtle.ConstantTimeCompare([]byte(again), []byte(hash)) == 1, err
}
