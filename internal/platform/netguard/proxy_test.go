package netguard_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"slices"
	"strings"
	"testing"

	"assay/internal/platform/netguard"
	"assay/internal/platform/netguard/nettest"
	"assay/internal/platform/netguard/proxytest"
	"assay/internal/platform/porttest"
)

func proxied(address string, allowed ...string) (netguard.Guard, *nettest.World) {
	world := &nettest.World{}
	world.SetHost("shop.test", "10.0.0.5")
	world.SetHost("mixed.test", "10.9.9.9", "10.0.0.5")
	world.SetHost("metadata.test", "169.254.169.254")
	return netguard.Guard{
		Network: world.Network(), Rules: porttest.Must(netguard.ParseRules(allowed)), Proxy: porttest.Must(netguard.ParseProxy(address)),
	}, world
}

func TestTheProxyIsAskedForTheAddressThatWasChecked(t *testing.T) {
	for byName, want := range map[bool]string{false: "10.0.0.5:80", true: "shop.test:80"} {
		proxy := proxytest.Start(t, "ann:p/ss", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Seen", r.Host+r.Header.Get("Proxy-Authorization"))
		}))
		guard, world := proxied("http://ann:p%2Fss@"+proxy.Address, "10.0.0.5")
		guard.Proxy.ByName = byName
		reply := porttest.Must(guard.Client(0).Get("http://shop.test/")) //nolint:bodyclose // It is closed below.
		_ = reply.Body.Close()
		if reply.Header.Get("Seen") != "shop.test" || !slices.Equal(proxy.Tunnels(), []string{want}) ||
			!slices.Equal(world.Dialed(), []string{proxy.Address}) {
			t.Errorf("the target saw %q, through %q, after dialling %q", reply.Header.Get("Seen"), proxy.Tunnels(), world.Dialed())
		}
	}
}

func TestARefusedAddressNeverReachesTheProxy(t *testing.T) {
	for _, c := range []struct {
		proxy, target, reason string
		byName                bool
	}{
		{"10.0.0.2:3128", "metadata.test:80", "metadata", false},
		{"10.0.0.2:3128", "metadata.test:80", "metadata", true},
		{"10.0.0.2:3128", "10.9.9.9:80", "has not allowed", false},
		{"10.0.0.2:3128", "mixed.test:80", "would choose", true},
		{"10.0.0.2:3128", "127.0.0.1:80", "another machine", false},
		{"shop.test:3128", "10.0.0.5:3128", "proxy itself", false},
		{"[::1]:3128", "127.0.0.1:3128", "proxy itself", false},
	} {
		guard, world := proxied(c.proxy, "10.0.0.0/24", "127.0.0.1", "metadata.test")
		guard.Proxy.ByName = c.byName
		_, err := guard.DialContext(t.Context(), "tcp", c.target)
		if refusal, ok := errors.AsType[*netguard.RefusedError](err); !ok || !strings.Contains(refusal.Reason, c.reason) ||
			world.Dialed() != nil {
			t.Errorf("%+v: %v, after dialling %q", c, err, world.Dialed())
		}
	}
}

func TestAProxyThatFailsIsNamedAndNotPassedBy(t *testing.T) {
	locked := proxytest.Start(t, "ann:right", http.NotFoundHandler()).Address
	answering := func(handler http.HandlerFunc) string {
		server := httptest.NewServer(handler)
		t.Cleanup(server.Close)
		return server.Listener.Addr().String()
	}
	for address, reason := range map[string]string{
		"10.0.0.2:3128": "cannot be reached", "absent.test:3128": "does not resolve", "10.0.0.3:8080": "own port",
		locked: "asks for a user name", "ann:hunter2@" + locked: "refused its user name",
		answering(http.NotFound): "status 404",
		answering(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }): "did not answer as",
	} {
		guard, world := proxied(address, "shop.test")
		guard.Network.Own = []netip.AddrPort{netip.MustParseAddrPort("10.0.0.3:8080")}
		_, err := guard.DialContext(t.Context(), "tcp", "shop.test:80")
		_, named := errors.AsType[*netguard.ProxyError](err)
		if said := fmt.Sprint(err, guard.Proxy); !named || !strings.Contains(said, reason) || strings.Contains(said, "hunter2") ||
			slices.Contains(world.Dialed(), "10.0.0.5:80") {
			t.Errorf("%s: %s, after dialling %q", address, said, world.Dialed())
		}
	}
}

func TestOtherOriginsAreReachedThroughTheProxyToo(t *testing.T) {
	guard, world := proxied("10.0.0.2:3128")
	world.SetHost("cdn.test", "93.184.216.34")
	_, err := guard.PublicOnly().DialContext(t.Context(), "tcp", "cdn.test:443")
	if !slices.Equal(world.Dialed(), []string{"10.0.0.2:3128"}) {
		t.Errorf("%v, after dialling %q", err, world.Dialed())
	}
}

func TestAMalformedProxyIsRefusedWithoutQuotingIt(t *testing.T) {
	for _, text := range []string{
		"socks5://ann:hunter2@proxy.test", "https://proxy.test", "http://ann:hunter2/x@proxy.test", "http://ann:1#hunter2@proxy.test",
		"http://ann:hunter2@", "proxy.test:0", "proxy.test:8080/hunter2",
	} {
		if _, err := netguard.ParseProxy(text); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: %v", text, err)
		}
	}
}
