package jsonscan

import (
	"fmt"
	"slices"
	"testing"
)

func TestScalarsKeepTheirPlaceAndSpelling(t *testing.T) {
	const text = `{"a/b": [ {"c": 1e400}, "\u0041" ], "d": null, "d": "\ud800"} [true, oops]`
	var got []string
	for token := range Tokens(text) {
		if token.IsScalar() {
			got = append(got, fmt.Sprint(token.Pointer(), " ", token.Members, " ", token.Text, " ", text[token.Start:token.End]))
		}
	}
	want := []string{
		"/a~1b/0/c [a/b c] 1e400 1e400", `/a~1b/1 [a/b] A "\u0041"`, "/d [d] null null", "/d [d] \ufffd " + `"\ud800"`, "/0 [] true true",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}
