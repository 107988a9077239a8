package diff_test

import (
	"net/http"
	"strings"
	"testing"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/page/diff"
)

func lookOf(address, body string) diff.Look {
	reply := &endpoint.Response{Status: http.StatusOK, Header: http.Header{"Content-Type": {"text/html"}}, Body: []byte(body)}
	return diff.LookOf(endpoint.Request{URL: address}, reply)
}

func TestALookIgnoresEchoesTokensAndAttributes(t *testing.T) {
	first := lookOf("/find?q=fern", `<p class="one">Results for fern, at 10:41</p><input value="abcdefabcdef">`)
	again := lookOf("/find?q=%3Cb%3E+palm+or+ivy",
		`<p class="two">Results for &lt;b&gt; palm or ivy, at 10:42</p><input value="fedcbafedcba">`)
	if first.Differs(again) {
		t.Errorf("%+v differs from %+v", first, again)
	}
	for _, notice := range []string{"", "<p>Wartungsarbeiten</p>", "<p>系统维护中，请稍后再试，给您带来不便敬请谅解</p>",
		"<p>Results for fern are paused</p><input>"} {
		if lookOf("/find?q=fern", notice).Matches(first) {
			t.Errorf("%q passes for the results", notice)
		}
	}
}

func TestABriefLookStillTellsLongPagesApart(t *testing.T) {
	page := func(prefix string) diff.Look {
		var text strings.Builder
		for i := range 26 * 26 {
			text.WriteString(prefix + string(rune('a'+i/26)) + string(rune('a'+i%26)) + " ")
		}
		return lookOf("/", text.String())
	}
	if brief := page("one").Brief(); !page("one").Resembles(brief) || page("two").Resembles(brief) {
		t.Errorf("%+v", brief)
	}
}
