package scan

import (
	"net/url"
	"testing"

	"assay/internal/devtools/seeded"
	"assay/internal/platform/netguard"
	"assay/internal/platform/porttest"
)

func FuzzAWebhookGoesToTheHostThatWasChecked(f *testing.F) {
	seeded.Fuzz(f, []string{"https://Hooks.invalid/a?b=c", "http://u:p@[::1]:8080/", "https://bücher.invalid.:443"},
		func(t testing.TB, text string) {
			host, port, err := parseWebhookURL("url", text)
			if err != nil {
				return
			}
			if dialled, err := netguard.CanonicalHost(porttest.Must(url.Parse(text)).Hostname()); err != nil || dialled != host || port == 0 {
				t.Errorf("checked %s:%d, but the client would dial %q: %v", host, port, dialled, err)
			}
		})
}
