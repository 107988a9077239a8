package target

import (
	"net/url"
	"testing"

	"assay/internal/devtools/seeded"
	"assay/internal/platform/netguard"
)

func FuzzATargetIsTheHostThatWasChecked(f *testing.F) {
	seeds := []string{"HTTPS://Bücher.invalid.:443/a b?c=d e#f", "shop.invalid:8080/x", "::1",
		"http://[::ffff:127.0.0.1]/", "http://user:hunter2@shop.invalid"}
	seeded.Fuzz(f, seeds, func(t testing.TB, text string) {
		addresses, _ := ParseAddress("target", text)
		for _, a := range addresses {
			u, err := url.Parse(a.String())
			if err != nil || u.Hostname() != a.Host || u.User != nil || a.Port == 0 {
				t.Fatalf("%+v is sent to %v: %v", a, u, err)
			}
			if again, err := ParseAddress("target", a.Origin()); err != nil || again[0].Origin() != a.Origin() {
				t.Errorf("%+v reads back as %+v: %v", a, again, err)
			}
		}
	})
}

func FuzzAHostHasOneSpelling(f *testing.F) {
	seeded.Fuzz(f, []string{"https://Shop.invalid:8443/", "bücher.invalid.", "[::1]:80"}, func(t testing.TB, text string) {
		host, port, err := parseHost(text)
		if err != nil {
			return
		}
		if again, samePort, err := parseHost(netguard.JoinHostPort(host, port)); err != nil || again != host || samePort != port {
			t.Errorf("%s reads back as %s: %v", host, again, err)
		}
	})
}
