package netguard_test

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"slices"
	"testing"

	"assay/internal/platform/netguard"
	"assay/internal/platform/netguard/nettest"
)

// recorder notes where the guard would connect, and connects nowhere.
type recorder struct{ asked []string }

var errRecorded = errors.New("recorded")

func (r *recorder) DialContext(_ context.Context, _, address string) (net.Conn, error) {
	r.asked = append(r.asked, address)
	return nil, errRecorded
}

func TestGuardDialsOnlyWhatIsPermitted(t *testing.T) {
	var world nettest.World
	world.SetHost("public.test", "93.184.216.34")
	world.SetHost("inside.corp.test", "10.1.2.3")
	world.SetHost("api.assay.test", "93.184.216.34")
	world.SetHost("corp.test", "10.1.2.3")
	world.SetHost("evilcorp.test", "10.1.2.3")
	world.SetHost("mixed.test", "10.1.2.3", "93.184.216.34")
	world.SetHost("metadata.test", "169.254.169.254")
	world.SetHost("mapped.test", "::ffff:10.1.2.3")

	everything := []string{"0.0.0.0/0", "::/0", "metadata.test"}
	for _, tc := range []struct {
		name, address string
		rules         []string
		public        bool
		want          string
	}{
		{"verified public host", "Public.test.:443", nil, true, "93.184.216.34:443"},
		{"unverified public host", "public.test:443", nil, false, ""},
		{"verified name with a private address", "inside.corp.test:80", nil, true, ""},
		{"private address mapped into IPv6", "mapped.test:80", nil, true, ""},
		{"only the public one of two addresses", "mixed.test:80", nil, true, "93.184.216.34:80"},
		{"loopback", "127.0.0.1:80", nil, true, ""},
		{"IPv6 loopback", "[::1]:80", nil, true, ""},
		{"address as one number", "2130706433:80", everything, true, ""},
		{"allowed name", "inside.corp.test:80", []string{"inside.corp.test"}, false, "10.1.2.3:80"},
		{"allowed name, other port", "inside.corp.test:81", []string{"inside.corp.test:80"}, false, ""},
		{"subdomain", "inside.corp.test:80", []string{"*.corp.test"}, false, "10.1.2.3:80"},
		{"wildcard leaves out its own domain", "corp.test:80", []string{"*.corp.test"}, false, ""},
		{"wildcard keeps label boundaries", "evilcorp.test:80", []string{"*.corp.test"}, false, ""},
		{"name inside an allowed network", "corp.test:80", []string{"10.0.0.0/8"}, false, "10.1.2.3:80"},
		{"name outside an allowed network", "public.test:80", []string{"10.0.0.0/8"}, false, ""},
		{"metadata by name", "metadata.test:80", everything, true, ""},
		{"metadata over IPv6", "[fd00:ec2::254]:80", everything, true, ""},
		{"link-local", "[fe80::1]:80", everything, true, ""},
		{"unspecified address", "0.0.0.0:80", everything, true, ""},
		{"own port", "127.0.0.1:8080", everything, true, ""},
		{"own name", "api.assay.test:443", everything, true, ""},
		{"own port of a wildcard listener", "127.0.0.9:9090", everything, true, ""},
	} {
		t.Run(tc.name, func(t *testing.T) {
			rules, err := netguard.ParseRules(tc.rules)
			if err != nil {
				t.Fatal(err)
			}
			dialer := &recorder{}
			own := []netip.AddrPort{netip.MustParseAddrPort("127.0.0.1:8080"), netip.MustParseAddrPort("[::]:9090")}
			guard := netguard.Guard{Network: netguard.Network{Resolver: &world, Dialer: dialer, Own: own, OwnHosts: []string{"api.assay.test"}},
				Rules: rules}
			if tc.public {
				guard.Public = netguard.AnyPublic
			}
			_, err = guard.DialContext(t.Context(), "tcp", tc.address)
			if tc.want != "" {
				if !slices.Equal(dialer.asked, []string{tc.want}) {
					t.Fatalf("dialed %v (%v), want %s", dialer.asked, err, tc.want)
				}
				return
			}
			if _, refused := errors.AsType[*netguard.RefusedError](err); !refused || len(dialer.asked) > 0 {
				t.Fatalf("dialed %v with error %v, want a refusal", dialer.asked, err)
			}
		})
	}
}

func TestGuardChecksEveryConnectionAnew(t *testing.T) {
	var world nettest.World
	dialer := &recorder{}
	guard := netguard.Guard{Network: netguard.Network{Resolver: &world, Dialer: dialer}, Public: netguard.AnyPublic}
	for _, addr := range []string{"93.184.216.34", "192.168.0.1"} {
		world.SetHost("shifty.test", addr)
		_, _ = guard.DialContext(t.Context(), "tcp", "shifty.test:80")
	}
	if want := []string{"93.184.216.34:80"}; !slices.Equal(dialer.asked, want) {
		t.Fatalf("dialed %v, want %v", dialer.asked, want)
	}
}

func TestParseRule(t *testing.T) {
	for text, want := range map[string]string{
		" Example.COM. ":  "example.com",
		"bücher.test:81":  "xn--bcher-kva.test:81",
		"*.example.com":   "*.example.com",
		"10.1.2.3/8":      "10.0.0.0/8",
		"::1":             "[::1]",
		"[::1]:8000":      "[::1]:8000",
		"web_1":           "web_1",
		"":                "",
		"*":               "",
		"*.10.0.0.1":      "",
		"http://a.test":   "",
		"a.test/path":     "",
		"a.test:0":        "",
		"a.test:99999":    "",
		"two words.test":  "",
		"10.0.0.0/33":     "",
		"999.999.999.999": "",
	} {
		rule, err := netguard.ParseRule(text)
		if (err != nil) != (want == "") || err == nil && rule.String() != want {
			t.Errorf("ParseRule(%q) = %v, %v; want %q", text, rule, err, want)
		}
	}
}
