package session

import (
	"encoding/base64"
	"net/url"
	"testing"
)

func TestALongCookieIsNoSecretOnlyIfItHoldsSettings(t *testing.T) {
	for content, want := range map[string]bool{
		`{"theme":"dark","rows":20}`: false, `<view><theme>dark</theme></view>`: false,
		`{"id":7,"theme":"dark"}`: true, `{"user":"anne","rows":20}`: true, `{"theme":"dark","x":"9f86d081884c7d659a2f"}`: true,
		`{"theme":"dark"}.9f86d081884c`: true, "some words of plain text": true,
	} {
		for _, value := range []string{url.PathEscape(content), base64.StdEncoding.EncodeToString([]byte(content))} {
			if got := (Cookie{Name: "prefs", Value: value}).IsSecret(); got != want {
				t.Errorf("%s as %s: %t", content, value, got)
			}
		}
	}
}
