package check

import (
	"net/http"
	"testing"

	"assay/internal/scanner/endpoint"
)

func TestOnlyEchoesAndNoiseMayDifferFromAnUnknownValuesReply(t *testing.T) {
	page := func(body string) *endpoint.Response {
		return &endpoint.Response{Status: http.StatusOK, Header: http.Header{"Content-Type": {"text/html"}}, Body: []byte(body)}
	}
	s := &Screening{
		Marker: "word", ValueMatters: true,
		Baseline: page("<h1>For ada</h1><p>2 rows</p>"), Marked: page("<h1>For word</h1><p>0 rows</p><i>trace 17</i>"),
	}
	for body, want := range map[string]bool{
		"<h1>For probe</h1><p>0 rows</p><i>trace 18</i>":           true,
		"<h1>For probe</h1><p>2 rows</p><i>trace 18</i>":           false,
		"<h1>For probe</h1><p>57 rows</p><i>trace 18</i>":          false,
		"<h1>For probe</h1><p>0 rows</p><i>trace 18</i><b>Ada</b>": false,
		"<h1>For probe</h1><p>probe</p><i>trace 18</i>":            false,
		"<h1>For pro&#39;be</h1><p>0 rows</p><i>trace 18</i>":      true,
		"<h1>For pro%27be</h1><p>0 rows</p><i>trace 18</i>":        true,
		"<h1>2 for probe</h1><p>0 rows</p><i>trace 18</i>":         false,
		"<h1>For probe: Ada</h1><p>0 rows</p><i>trace 18</i>":      false,
	} {
		if s.AnswersAsUnknown(page(body), "pro'be") != want {
			t.Errorf("%s: want %t", body, want)
		}
	}
}
