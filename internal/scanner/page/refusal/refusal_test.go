package refusal_test

import (
	"net/http"
	"testing"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/page/refusal"
)

func reply(kind, body string) *endpoint.Response {
	return &endpoint.Response{Status: http.StatusOK, Header: http.Header{"Content-Type": {kind}}, Body: []byte(body)}
}

func TestAnErrorInJSONCountsOnlyWithoutData(t *testing.T) {
	for body, want := range map[string]bool{
		`{"error": "ei"}`: true, `{"success": false}`: true, `{"data": null, "errors": [{"message": "ei"}]}`: true,
		`{"errors": [ ], "id": 1}`: false, `{"error": null}`: false, `{"errorCode": 0}`: false, `{"ok": true, "error": "none"}`: false,
		`{"data": {"pet": null}, "errors": [{}]}`: false, `[{"error": "a row of a log"}]`: false, `{"error": `: false,
	} {
		if got := refusal.InJSON(reply("application/json", body)); got != want {
			t.Errorf("%s: %t", body, got)
		}
	}
}

func TestTheSignsOfAPage(t *testing.T) {
	for body, want := range map[string]refusal.Signs{
		`<li>mark</li><textarea name=text></textarea>`:       {ShowsForm: true, Shown: true},
		`<textarea name=text>mark</textarea>`:                {ShowsForm: true, Refilled: true},
		`<input name=other value=mark>`:                      {Refilled: true},
		`<input name=text aria-invalid=true>`:                {ShowsForm: true, ErrorMarks: 1, Hinted: true},
		`<p class=text-danger>Ei</p><p class=text-danger>  `: {ErrorMarks: 1},
	} {
		if got := refusal.Read(reply("text/html", body), []string{"text"}, "mark"); got != want {
			t.Errorf("%s: %+v", body, got)
		}
	}
}

func TestFieldsAreNamedInAnyUsualJSON(t *testing.T) {
	for body, want := range map[string]string{
		`{"user": {"zip": ["Five digits"]}}`:                           "Five digits",
		`{"title": "Failed", "errors": {"User.Zip": ["Five digits"]}}`: "Five digits",
		`{"detail": [{"loc": ["zip"], "msg": "Five digits"}]}`:         "Five digits",
		`{"errors": [{"message": "Five digits", "field": "zip"}]}`:     "Five digits",
		`{"non_field_errors": ["Five digits"]}`:                        "",
	} {
		reply := &endpoint.Response{Status: http.StatusBadRequest, Header: http.Header{"Content-Type": {"application/json"}}, Body: []byte(body)}
		refused, missing := refusal.Fields(reply, []string{"/user/name", "/user/zip"})
		if refused["/user/zip"] != want || len(refused) > 1 || len(missing) > 0 {
			t.Errorf("%s: %q, and missing %q", body, refused, missing)
		}
	}
}
