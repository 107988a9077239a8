package api_test

import (
	"net/http"
	"testing"

	"assay/internal/platform/lists"
	"assay/internal/platform/netguard"
	"assay/internal/platform/porttest"
	"assay/internal/transport/api"
)

func TestOnlyTrustedProxiesNameTheSender(t *testing.T) {
	trusted := porttest.Must(lists.TryMap([]string{"127.0.0.1", " 10.1.2.3/8", "::1"}, netguard.ParseRange))
	for _, c := range []struct {
		name, peer, want string
		forwarded        []string
	}{
		{"no proxy", "192.0.2.1:5", "192.0.2.1", []string{"198.51.100.7"}},
		{"no header", "127.0.0.1:5", "127.0.0.1", nil},
		{"one proxy", "[::ffff:127.0.0.1]:5", "192.0.2.1", []string{"192.0.2.1"}},
		{"a forged start", "127.0.0.1:5", "192.0.2.1", []string{"198.51.100.7, 192.0.2.1"}},
		{"two proxies on two lines", "[::1]:5", "192.0.2.1", []string{"198.51.100.7,192.0.2.1", "10.9.9.9"}},
		{"a port", "127.0.0.1:5", "192.0.2.1", []string{"192.0.2.1:4711"}},
		{"IPv6", "127.0.0.1:5", "2001:db8::/64", []string{"[2001:db8::7]:4711"}},
		{"not an address", "127.0.0.1:5", "127.0.0.1", []string{"198.51.100.7, unknown"}},
	} {
		request := &http.Request{RemoteAddr: c.peer, Header: http.Header{"X-Forwarded-For": c.forwarded}}
		if got := api.AddressOf(request, trusted); got != c.want {
			t.Errorf("%s: the sender is %s, want %s", c.name, got, c.want)
		}
	}
}
