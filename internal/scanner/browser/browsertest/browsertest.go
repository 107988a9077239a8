// Package browsertest gives tests a real browser.
package browsertest

import (
	"os"
	"sync"
	"testing"

	"assay/internal/scanner/browser"
	"assay/internal/scanner/browser/chromium"
)

var shared struct {
	sync.Mutex
	port  browser.Port
	users int
}

// Chromium returns the machine's browser, and skips the test when there is none, or under -short.
// Tests that run at the same time share one process, which ends with the last
// of them; so do all the tests of a package whose TestMain calls Keep.
func Chromium(t testing.TB) browser.Port {
	t.Helper()
	if testing.Short() {
		t.Skip("this test needs a browser, and make test runs it")
	}
	path, err := chromium.Find(os.Getenv)
	if err != nil {
		t.Fatal(err)
	}
	if path == "" {
		t.Skipf("this test needs Chromium: install it, or set %s to its path", chromium.Variable)
	}
	t.Cleanup(Keep())
	shared.Lock()
	defer shared.Unlock()
	if shared.port == nil {
		shared.port = chromium.New(path, chromium.Options{})
	}
	return borrowed{shared.port}
}

// Keep holds the shared process, once a test has started it, until release is called:
//
//	func TestMain(m *testing.M) { defer browsertest.Keep()(); m.Run() }
func Keep() (release func()) {
	shared.Lock()
	defer shared.Unlock()
	shared.users++
	return func() {
		shared.Lock()
		defer shared.Unlock()
		if shared.users--; shared.users == 0 && shared.port != nil {
			shared.port.Close()
			shared.port = nil
		}
	}
}

// borrowed is a port that one test cannot close for the others.
type borrowed struct{ browser.Port }

func (borrowed) Close() {}
