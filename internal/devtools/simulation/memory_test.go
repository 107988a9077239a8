package simulation_test

import (
	"context"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"assay/internal/devtools/slow"
	"assay/internal/platform"
	"assay/internal/platform/porttest"
)

func TestTheMemoryPortsMeetTheContracts(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	var clock porttest.Clock
	porttest.Table(t, porttest.NewMemoryTable(clock.Now), &clock)
	porttest.Blobs(t, newMemoryBlobs())
}

type memoryBlobs struct {
	mu    sync.Mutex
	blobs map[string][]byte
}

func newMemoryBlobs() *memoryBlobs { return &memoryBlobs{blobs: map[string][]byte{}} }

func (m *memoryBlobs) Put(_ context.Context, name string, data []byte) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.blobs[name] = slices.Clone(data)
	return nil
}

func (m *memoryBlobs) PutStream(ctx context.Context, name string, content io.ReadSeeker) error {
	data, err := io.ReadAll(content)
	if err != nil {
		return err
	}
	return m.Put(ctx, name, data)
}

func (m *memoryBlobs) Link(_ context.Context, name string, _ platform.Download, _ time.Duration) (string, error) {
	return platform.LinkPath + name, nil
}

func (m *memoryBlobs) Get(_ context.Context, name string) ([]byte, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if data, found := m.blobs[name]; found {
		return slices.Clone(data), nil
	}
	return nil, platform.ErrNoBlob
}

func (m *memoryBlobs) Delete(_ context.Context, folder string) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	maps.DeleteFunc(m.blobs, func(name string, _ []byte) bool { return strings.HasPrefix(name, folder+"/") })
	return nil
}
