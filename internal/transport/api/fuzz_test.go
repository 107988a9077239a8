package api

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"reflect"
	"strings"
	"testing"

	"assay/internal/devtools/seeded"
	"assay/internal/domain/scan"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
	"assay/internal/transport/api/wire"
)

func isTheCallersFault(err error) bool {
	_, ok := errors.AsType[*problem.Error](err)
	return ok
}

func FuzzABodyIsReadWholeOrRefused(f *testing.F) {
	seeds := []string{
		`{"target":"a","scope":{"exclude":["/b"]},"limits":{"max_requests":5},"headers":{"A":"b"},"tls":{"insecure":true}}`,
		`{"api_description":{"content":{"a":[1,null]}},"authentication":{"type":"bearer","token":"t"},"webhooks":[{"url":"\u00e9"}]}`,
	}
	seeded.Fuzz(f, seeds, func(t testing.TB, body string) {
		var got, want scan.Request
		if err := readBody(&http.Request{Body: io.NopCloser(strings.NewReader(body))}, wire.MaxBody, &got); err != nil {
			if !isTheCallersFault(err) {
				t.Errorf("an internal error: %v", err)
			}
			return
		}
		strict := json.NewDecoder(strings.NewReader(body))
		strict.DisallowUnknownFields()
		if err := strict.Decode(&want); json.Valid([]byte(body)) && (err != nil || !reflect.DeepEqual(got, want)) {
			t.Errorf("read %+v, want %+v: %v", got, want, err)
		}
	})
}

func FuzzAQueryKeepsItsWindowInBounds(f *testing.F) {
	seeded.Fuzz(f, []string{"page=2&limit=100&status=a+b", "limit=99999999999999999999&status=a&status=a", "page=1"},
		func(t testing.TB, raw string) {
			var filter struct {
				Status string `query:"status"`
			}
			window := table.Window{Page: 1, Limit: defaultLimit}
			err := readQuery(raw, &filter, &window)
			if (err != nil && !isTheCallersFault(err)) || window.Page < 1 || window.Page > 1<<24 || window.Limit < 1 || window.Limit > maxLimit {
				t.Errorf("%+v: %v", window, err)
			}
			if values, _ := url.ParseQuery(raw); err == nil && filter.Status != strings.TrimSpace(values.Get("status")) {
				t.Errorf("the filter is %q", filter.Status)
			}
		})
}
