package formtoken

import "testing"

func TestNames(t *testing.T) {
	type answer struct{ field, meta, header, cookie bool }
	for name, want := range map[string]answer{
		"csrf_token":                 {true, true, true, true},
		"X-XSRF-TOKEN":               {true, true, true, true},
		".AspNetCore.Antiforgery.x":  {true, true, true, true},
		"csrf-param":                 {true, false, true, true},
		"_csrf_header":               {true, false, true, true},
		"__RequestVerificationToken": {true, true, true, false},
		"authenticity_token":         {true, true, false, false},
		"_wpnonce":                   {true, true, false, false},
		"form_key":                   {true, true, false, false},
		"Authorization":              {},
		"session":                    {},
	} {
		const value = "abcdefgh123"
		if got := (answer{Is(name, value), IsMeta(name, value), IsHeader(name), IsCookie(name)}); got != want {
			t.Errorf("%s: %+v, want %+v", name, got, want)
		}
	}
	if Is("csrf_token", "1") {
		t.Error("a flag is taken for a token")
	}
}

func TestHeaderFor(t *testing.T) {
	for cookie, want := range map[string]string{"XSRF-TOKEN": "X-Xsrf-Token", "__Host-csrftoken": "X-Csrftoken", "session": ""} {
		if got := HeaderFor(cookie); got != want {
			t.Errorf("%s: %q, want %q", cookie, got, want)
		}
	}
}

func TestIsRejection(t *testing.T) {
	for body, want := range map[string]bool{
		"CSRF token is incorrect": true, "Invalid authenticity token": true, "bad_nonce": true,
		`<script>m = "CSRF token mismatch"</script>`: false, "Your form was saved": false,
	} {
		if IsRejection([]byte(body)) != want {
			t.Errorf("%q: want %t", body, want)
		}
	}
}
