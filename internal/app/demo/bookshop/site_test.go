package bookshop_test

import (
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"assay/internal/app/demo/bookshop"
)

func start(t *testing.T, options bookshop.Options) *bookshop.Site {
	t.Helper()
	site, err := bookshop.Start(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(site.Close)
	return site
}

func get(t *testing.T, address string, header http.Header) (status int, body string) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, address, http.NoBody)
	if err != nil {
		t.Fatal(err)
	}
	if header != nil {
		request.Header = header
	}
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	content, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return response.StatusCode, string(content)
}

func TestListensOnlyOnLoopback(t *testing.T) {
	for _, address := range []string{"0.0.0.0:0", ":0", "[::]:0", "192.0.2.1:0", "shop.invalid:0"} {
		site, err := bookshop.Start(bookshop.Options{Listen: address})
		if err == nil {
			site.Close()
		}
		if err == nil || !strings.Contains(err.Error(), "loopback") {
			t.Errorf("Start on %q: %v, want a refusal", address, err)
		}
	}
}

func TestMendFixesOneFlaw(t *testing.T) {
	site := start(t, bookshop.Options{})
	site.Mend("reflected-xss", "/search")
	if _, body := get(t, site.URL+"/search?q=<b>", nil); strings.Contains(body, "<b>") {
		t.Error("/search still echoes markup")
	}
	if _, body := get(t, site.URL+"/billing?invoice=<b>", nil); !strings.Contains(body, "<b>") {
		t.Error("/billing was mended too")
	}
}

func TestInjectionReachesNeitherDiskNorData(t *testing.T) {
	site := start(t, bookshop.Options{})
	file := filepath.Join(t.TempDir(), "planted.db")
	for _, statement := range []string{"ATTACH '" + file + "' AS planted", "VACUUM INTO '" + file + "'", "DELETE FROM books"} {
		get(t, site.URL+"/catalogue?genre="+url.QueryEscape("x'; "+statement+"; --"), nil)
	}
	if _, err := os.Stat(file); err == nil {
		t.Error("an injected statement created a file")
	}
	if _, body := get(t, site.URL+"/books/2", nil); !strings.Contains(body, "Moby-Dick") {
		t.Errorf("the book is gone:\n%s", body)
	}
}

func TestMembersArea(t *testing.T) {
	site := start(t, bookshop.Options{})
	for name, c := range map[string]struct {
		header http.Header
		want   int
	}{
		"anonymous":   {nil, http.StatusUnauthorized},
		"wrong token": {http.Header{"Authorization": {"Bearer wrong"}}, http.StatusUnauthorized},
		"token":       {http.Header{"Authorization": {"Bearer " + site.Token}}, http.StatusOK},
		"cookie":      {http.Header{"Cookie": {site.Cookie}}, http.StatusOK},
	} {
		if status, _ := get(t, site.URL+"/members", c.header); status != c.want {
			t.Errorf("%s: status %d, want %d", name, status, c.want)
		}
	}
}

func TestDamageAndRequestsAreRecorded(t *testing.T) {
	site := start(t, bookshop.Options{Sound: true})
	member := http.Header{"Cookie": {site.Cookie}}
	for _, path := range []string{"/", "/basket/delete?item=1", "/members/settings?password_new=x", "/logout"} {
		get(t, site.URL+path, member)
	}
	if got, want := site.Damage(), []string{"delete link followed", "password changed", "logged out"}; !slices.Equal(got, want) {
		t.Errorf("Damage() = %q, want %q", got, want)
	}
	if log := site.Requests(); len(log) != 4 || log[1].Path != "/basket/delete" || log[1].Query != "item=1" {
		t.Errorf("Requests() = %+v", log)
	}
	if status, _ := get(t, site.URL+"/members", member); status != http.StatusUnauthorized {
		t.Errorf("after logging out: status %d", status)
	}
}
