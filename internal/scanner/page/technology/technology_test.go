package technology

import (
	"net/http"
	"slices"
	"testing"
)

func TestNamesAndVersionsComeFromEveryPlace(t *testing.T) {
	got := In(Evidence{
		Header: http.Header{"Server": {"Apache/2.4.57 (Debian) <b>"}, "X-Powered-By": {"PHP/8.2.7"},
			"Set-Cookie": {"PHPSESSID=1", "a=csrftoken"}},
		Generator:  "WordPress 6.4.2",
		Scripts:    []string{"/js/jquery-3.5.1.min.js", "https://cdn.invalid/npm/vue@3.4.0/dist/vue.global.js"},
		Attributes: []string{"ng-version=17.1.0"},
		Source:     "/*! Bootstrap v4.6.2 (https://example.invalid) */",
	})
	want := []string{"Angular 17.1.0", "Apache 2.4.57", "Bootstrap 4.6.2", "PHP 8.2.7", "Vue 3.4.0", "WordPress 6.4.2", "jQuery 3.5.1"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestTheMoreExactEntryPrevails(t *testing.T) {
	got := Merge([]string{"jQuery", "jQuery UI", "Drupal 10", "PHP 7.4"}, []string{"Drupal 10.2", "PHP 8.1", "PHP"})
	if !slices.Equal(got, []string{"Drupal 10.2", "PHP 7.4", "PHP 8.1", "jQuery", "jQuery UI"}) {
		t.Errorf("got %q", got)
	}
}
