package errorpage

import (
	"net/http"
	"slices"
	"testing"

	"assay/internal/scanner/endpoint"
)

func TestErrorPages(t *testing.T) {
	for body, want := range map[string]struct {
		notice  bool
		phrases []string
	}{
		"<h1>Down for maintenance</h1>":                 {true, []string{"maintenance"}},
		"<p>The site is currently offline.</p>":         {true, []string{"offline"}},
		"<h1>We'll be right back</h1>":                  {true, nil},
		"<p>Something went wrong. Try again later.</p>": {false, []string{"try again later", "went wrong"}},
		"<h1>Bicycle maintenance for beginners</h1>":    {false, []string{"maintenance"}},
		"<script>m = 'We are down.'</script><p>Hi</p>":  {},
	} {
		reply := &endpoint.Response{Status: http.StatusOK, Header: http.Header{"Content-Type": {"text/html"}}, Body: []byte(body)}
		if notice, phrases := IsNotice(reply), Phrases(reply); notice != want.notice || !slices.Equal(phrases, want.phrases) {
			t.Errorf("%s: notice %t, phrases %q", body, notice, phrases)
		}
	}
}

func TestSaysLoginFailed(t *testing.T) {
	for text, want := range map[string]bool{"Invalid user name": true, `{"error":"bad credentials"}`: true, "Unlocked: welcome": false} {
		if SaysLoginFailed(text) != want {
			t.Errorf("%q: want %t", text, want)
		}
	}
}
