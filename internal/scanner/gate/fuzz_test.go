package gate

import (
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html/charset"

	"assay/internal/devtools/seeded"
	"assay/internal/platform/porttest"
	"assay/internal/scanner/endpoint"
)

func FuzzAnAddressIsSentAsOneRequestLine(f *testing.F) {
	seeded.Fuzz(f, []string{"http://shop.invalid/a b/%zz/é?c=d\r\n#e", "https://u@[::1]:1//a/%2e%2e"}, func(t testing.TB, raw string) {
		u, err := parseTarget(raw)
		if err != nil {
			return
		}
		if line := u.RawPath + u.RawQuery; line[0] != '/' || strings.ContainsFunc(line, func(r rune) bool {
			return r <= ' ' || r >= 0x7f || r == '#'
		}) {
			t.Errorf("%q", line)
		}
	})
}

func FuzzNothingElseInABodyHidesAnOverride(f *testing.F) {
	seeded.Fuzz(f, []string{`{"a":[1,{"b":null}],"query":"mutation{c}"}`, `[[],{},"_method",1e999]`, "a=1&b=%zz"},
		func(t testing.TB, other string) {
			bodies := []string{"a=" + other + "&_method=DELETE"}
			if json.Valid([]byte("[" + other + ",1]")) {
				bodies = append(bodies, `[`+other+`,{"_method":"DELETE","_method":[]}]`)
			}
			for _, body := range bodies {
				if r := parseRequest(endpoint.Request{Method: http.MethodPost, Body: []byte(body)},
					&url.URL{}); !slices.Contains(r.methods, http.MethodDelete) {
					t.Errorf("%q reads as %q", body, r.methods)
				}
			}
		})
}

func FuzzTextKeepsAnEchoInAnyCharsetThatHoldsASCII(f *testing.F) {
	seeds := []string{"text/html; charset=shift_jis\n\x93\xfa", "text/html\n<meta charset=koi8-r>\xe9",
		"\n\xef\xbb\xbfé", "text/html; charset=utf-8\n\xc3"}
	seeded.Fuzz(f, seeds, func(t testing.TB, text string) {
		contentType, body, _ := strings.Cut(text, "\n")
		resp := &endpoint.Response{Header: http.Header{"Content-Type": {contentType}}, Body: []byte(body + "    assay123")}
		_, name, _ := charset.DetermineEncoding(resp.Body, contentType)
		if !slices.Contains([]string{"utf-16le", "utf-16be", "iso-2022-jp", "replacement"}, name) && !strings.HasSuffix(resp.Text(), "assay123") {
			t.Errorf("%s: %q", name, resp.Text())
		}
	})
}

func FuzzABodyIsDecompressedWithinItsLimit(f *testing.F) {
	const limit = 200
	pack := func(content string, writer func(io.Writer) io.WriteCloser) string {
		var out strings.Builder
		w := writer(&out)
		_, _ = io.WriteString(w, content)
		_ = w.Close()
		return out.String()
	}
	zip := func(w io.Writer) io.WriteCloser { return gzip.NewWriter(w) }
	wrap := func(w io.Writer) io.WriteCloser { return zlib.NewWriter(w) }
	bare := func(w io.Writer) io.WriteCloser { return porttest.Must(flate.NewWriter(w, 1)) }
	const page = "<p>a page</p>"
	sound := []string{"GZIP\n" + pack(page, zip), "deflate, x-gzip\n" + pack(pack(page, wrap), zip),
		"deflate\n" + pack(page, bare), "utf-8\n" + page}
	seeded.Fuzz(f, append(sound, "gzip\n"+pack(strings.Repeat("a", 1<<16), zip), "br, gzip\n"+pack(page, zip)),
		func(t testing.TB, text string) {
			codings, body, _ := strings.Cut(text, "\n")
			reply := &http.Response{Header: http.Header{"Content-Encoding": {codings}}, Body: io.NopCloser(strings.NewReader(body))}
			content, err := readBody(reply, limit, nil)
			if len(content) > limit+1 || (slices.Contains(sound, text) && (err != nil || string(content) != page)) {
				t.Errorf("%q: %v", content, err)
			}
			if left := codingsOf(reply.Header); len(left) > 1 || (len(left) == 1 && (err == nil || decoders[left[0]] != nil)) {
				t.Errorf("%q is left for the browser to undo", left)
			}
		})
}
