package platform

import (
	"context"
	"encoding/json"
	"fmt"
)

// documentFormat is the layout that this version writes and the only one it reads.
const documentFormat = 1

// document wraps a blob's value with its format version.
type document[T any] struct {
	Format int `json:"format"`
	Value  T   `json:"value"`
}

// PutDocument stores value as a versioned JSON blob.
func PutDocument[T any](ctx context.Context, blobs DocumentStore, name string, value T) error {
	data, err := json.Marshal(document[T]{Format: documentFormat, Value: value})
	if err != nil {
		return err
	}
	return blobs.Put(ctx, name, data)
}

// GetDocument reads what PutDocument stored.
func GetDocument[T any](ctx context.Context, blobs DocumentStore, name string) (T, error) {
	var doc document[T]
	data, err := blobs.Get(ctx, name)
	if err != nil {
		return doc.Value, err
	}
	err = json.Unmarshal(data, &doc)
	if doc.Format != documentFormat && (err == nil || doc.Format != 0) {
		err = fmt.Errorf("format %d, which this version cannot read: upgrade Assay", doc.Format)
	}
	if err != nil {
		var none T
		return none, fmt.Errorf("blob %s: %w", name, err)
	}
	return doc.Value, nil
}

// DocumentStore is the part of Blobs that stores whole values.
type DocumentStore interface {
	Put(ctx context.Context, name string, data []byte) error
	Get(ctx context.Context, name string) ([]byte, error)
}

// SealedBlobs returns a view of the blobs that seals on Put and opens on Get, for one account.
func (p Ports) SealedBlobs(accountID string) DocumentStore {
	return sealedBlobs{Blobs: p.Blobs, sealer: p.Sealer, accountID: accountID}
}

type sealedBlobs struct {
	Blobs
	sealer    Sealer
	accountID string
}

func (s sealedBlobs) Put(ctx context.Context, name string, data []byte) error {
	sealed, err := s.sealer.Seal(ctx, s.accountID, data)
	if err != nil {
		return err
	}
	return s.Blobs.Put(ctx, name, sealed)
}

func (s sealedBlobs) Get(ctx context.Context, name string) ([]byte, error) {
	sealed, err := s.Blobs.Get(ctx, name)
	if err != nil {
		return nil, err
	}
	return s.sealer.Open(ctx, s.accountID, sealed)
}
