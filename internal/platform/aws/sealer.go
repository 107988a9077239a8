package aws

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/kms"
	"github.com/aws/aws-sdk-go-v2/service/kms/types"
)

const (
	// A sealed value is this byte, the length of the wrapped data key in two, that key, and the ciphertext.
	sealFormat = 2
	// keyLifetime is how long a data key stays in memory, and so how long a
	// running function takes to notice that the KMS key was disabled.
	keyLifetime = 5 * time.Minute
)

var errDamaged = errors.New("a sealed value is damaged, or has a format that this version cannot read")

// Sealer is the sealing port on KMS data keys. KMS binds each to its account.
type Sealer struct {
	client *kms.Client
	key    string
	clock  func() time.Time

	mu    sync.Mutex
	cache map[keyUse]dataKey
}

// keyUse names a data key. With wrapped empty, it is the one that the account seals with.
type keyUse struct{ accountID, wrapped string }

type dataKey struct {
	aead    cipher.AEAD
	wrapped []byte
	until   time.Time
}

// Seal implements platform.Sealer.
func (s *Sealer) Seal(ctx context.Context, accountID string, plain []byte) ([]byte, error) {
	key, err := s.dataKey(ctx, keyUse{accountID: accountID})
	if err != nil {
		return nil, err
	}
	sealed := append(binary.BigEndian.AppendUint16([]byte{sealFormat}, uint16(len(key.wrapped))), key.wrapped...)
	return key.aead.Seal(sealed, nil, plain, nil), nil
}

// Open implements platform.Sealer.
func (s *Sealer) Open(ctx context.Context, accountID string, sealed []byte) ([]byte, error) {
	const header = 3
	if len(sealed) < header || sealed[0] != sealFormat {
		return nil, errDamaged
	}
	end := header + int(binary.BigEndian.Uint16(sealed[1:]))
	if end == header || end > len(sealed) {
		return nil, errDamaged
	}
	key, err := s.dataKey(ctx, keyUse{accountID, string(sealed[header:end])})
	if err != nil {
		return nil, err
	}
	plain, err := key.aead.Open(nil, nil, sealed[end:], nil)
	if err != nil {
		return nil, errDamaged
	}
	return plain, nil
}

func (s *Sealer) dataKey(ctx context.Context, use keyUse) (dataKey, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := s.clock()
	if key, ok := s.cache[use]; ok && now.Before(key.until) {
		return key, nil
	}
	secret, wrapped, err := s.fetch(ctx, use)
	if err != nil {
		return dataKey{}, fmt.Errorf("kms: %w", err)
	}
	block, err := aes.NewCipher(secret)
	if err != nil {
		return dataKey{}, err
	}
	key := dataKey{wrapped: wrapped, until: now.Add(keyLifetime)}
	if key.aead, err = cipher.NewGCMWithRandomNonce(block); err != nil {
		return dataKey{}, err
	}
	if s.cache == nil {
		s.cache = map[keyUse]dataKey{}
	}
	maps.DeleteFunc(s.cache, func(_ keyUse, old dataKey) bool { return !now.Before(old.until) })
	s.cache[use], s.cache[keyUse{use.accountID, string(wrapped)}] = key, key
	return key, nil
}

func (s *Sealer) fetch(ctx context.Context, use keyUse) (secret, wrapped []byte, _ error) {
	binding := map[string]string{"account_id": use.accountID}
	if use.wrapped == "" {
		made, err := s.client.GenerateDataKey(ctx,
			&kms.GenerateDataKeyInput{KeyId: &s.key, KeySpec: types.DataKeySpecAes256, EncryptionContext: binding})
		if err != nil {
			return nil, nil, err
		}
		return made.Plaintext, made.CiphertextBlob, nil
	}
	opened, err := s.client.Decrypt(ctx, &kms.DecryptInput{KeyId: &s.key, CiphertextBlob: []byte(use.wrapped), EncryptionContext: binding})
	if err != nil {
		return nil, nil, err
	}
	return opened.Plaintext, []byte(use.wrapped), nil
}
