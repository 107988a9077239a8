//go:build !race

package scanner

import (
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"assay/internal/platform/netguard"
	"assay/internal/platform/netguard/nettest"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
)

// The world's dialer records every address and connects only to this test's own server.
func TestANameThatMovesMidScanIsNotFollowed(t *testing.T) {
	const name, public = "shop.invalid", "93.184.216.34"
	for _, moved := range []string{"10.0.0.7", "169.254.169.254"} {
		t.Run(moved, func(t *testing.T) {
			var world nettest.World
			var armed atomic.Bool
			world.SetHost(name, public)
			world.Route(public+":80", strings.TrimPrefix(serve(t, func(w http.ResponseWriter, r *http.Request) {
				if armed.Load() && strings.Contains(r.FormValue("q"), "assay") {
					world.SetHost(name, moved)
				}
				w.Header().Set("Connection", "close")
				echoSite(w, r)
			}), "http://"))
			run := func() *Scan {
				guard := netguard.Guard{Network: world.Network(), Public: netguard.AnyPublic}
				s, err := Open(config("http://"+name+"/"), Env{Dial: guard.DialContext}, nil, Spent{})
				if err != nil {
					t.Fatal(err)
				}
				t.Cleanup(s.Close)
				if err := runPhases(t, s, spec.Phases...); err != nil {
					t.Fatal(err)
				}
				return s
			}
			wantEchoes(t, run(), "/search")

			armed.Store(true)
			s := run()
			if dialed := slices.Compact(world.Dialed()); !slices.Equal(dialed, []string{public + ":80"}) {
				t.Errorf("dialled %q", dialed)
			}
			wantClass(t, s, "reflected_xss", outcome.Skipped)
			if !slices.ContainsFunc(s.Coverage().Warnings, func(w outcome.Warning) bool {
				return w.Incomplete && strings.Contains(w.Message, "address")
			}) {
				t.Errorf("no warning gives the cause: %#v", s.Coverage().Warnings)
			}
		})
	}
}
