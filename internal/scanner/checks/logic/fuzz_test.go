package logic

import (
	"net/http"
	"net/url"
	"reflect"
	"strings"
	"testing"

	"assay/internal/devtools/seeded"
	"assay/internal/scanner/endpoint"
)

func FuzzAStoredSequenceReadsBackAsItself(f *testing.F) {
	action := endpoint.Template{Method: http.MethodPost, URL: "http://shop.invalid/pay", Route: "/pay"}
	claim := Sequence{Deviation: Skip, Step: 1, Setup: []Step{{action, map[string]string{"id": "/id"}}},
		Action: Step{Template: action}, Watch: "Total"}.claim(action, "assay123")
	seeded.Fuzz(f, []string{claim.Details[sequenceDetail]}, func(t testing.TB, text string) {
		given := claim
		given.Details = map[string]string{sequenceDetail: text}
		s, err := sequenceOf(given, Skip)
		if err != nil {
			return
		}
		if again, err := sequenceOf(s.claim(action, "assay123"), Skip); err != nil || !reflect.DeepEqual(again, s) {
			t.Errorf("%+v reads back as %+v: %v", s, again, err)
		}
	})
}

func FuzzASavedValueIsSafeInAnyRequest(f *testing.F) {
	seeded.Fuzz(f, []string{"/order/id\n" + `{"order":{"id":7}}`, "Order\n<p>Order <b>#A-12</b>"}, func(t testing.TB, text string) {
		locator, body, _ := strings.Cut(text, "\n")
		if value, ok := saved(&endpoint.Response{Body: []byte(body)}, locator); ok &&
			(value.Text == "" || url.QueryEscape(value.Text) != value.Text) {
			t.Errorf("%+v", value)
		}
	})
}
