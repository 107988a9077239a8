package urlscan

import (
	"slices"
	"testing"
)

func TestProseGivesOnlyWhatLooksLikeAnAddress(t *testing.T) {
	got := InText(`Yes and/or no, 1/2 or 3 / 4: see /help, (https://a.invalid/b?c=d) and "../up".`, 10)
	if !slices.Equal(got, []string{"/help", "https://a.invalid/b?c=d", "../up"}) {
		t.Errorf("got %q", got)
	}
}

func TestASourceSetKeepsCommasWithinAddresses(t *testing.T) {
	if got := InSourceSet(" /w_10,h_20/a.png 1x,\n/b.png, /c.png 640w,"); !slices.Equal(got,
		[]string{"/w_10,h_20/a.png", "/b.png", "/c.png"}) {
		t.Errorf("got %q", got)
	}
}

func TestDataIsDecoded(t *testing.T) {
	for _, address := range []string{"DATA:text/HTML;charset=utf-8,%3Cp%3E100%", "data:text/html;base64,PHA+MTAwJQ=="} {
		if kind, content, ok := Data(address); !ok || kind != "text/html" || content != "<p>100%" {
			t.Errorf("%s gave %q, %q", address, kind, content)
		}
	}
}
