package scanner

import (
	"testing"

	"assay/internal/devtools/seeded"
	"assay/internal/platform/porttest"
)

func FuzzADamagedCheckpointIsRefusedOrReadable(f *testing.F) {
	cfg := config("http://shop.invalid/")
	fresh := porttest.Must(Open(cfg, loopbackEnv(), nil, Spent{}))
	f.Cleanup(fresh.Close)
	seeded.Fuzz(f, []string{string(porttest.Must(fresh.Checkpoint()))}, func(t testing.TB, text string) {
		s, err := Open(cfg, loopbackEnv(), []byte(text), Spent{})
		if err != nil {
			return
		}
		defer s.Close()
		if _, err := readCheckpoint(porttest.Must(s.Checkpoint())); err != nil {
			t.Errorf("what was opened cannot be saved: %v", err)
		}
	})
}
