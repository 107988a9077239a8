// Package slow marks the tests that make test-quick leaves out.
package slow

import "testing"

// Test skips t under -short. Call it first in a test that takes more than about half a second.
func Test(t testing.TB) {
	t.Helper()
	if testing.Short() {
		t.Skip("a slow test, which make test runs")
	}
}
