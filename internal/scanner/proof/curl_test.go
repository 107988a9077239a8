package proof_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"unicode"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check/checktest"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate/session"
	"assay/internal/scanner/page/formtoken"
	"assay/internal/scanner/proof"
)

func TestCurlSendsWhatTheGateSent(t *testing.T) {
	const token, cookie = "t0ken-$HOME-'\"`x`", "session=0123456789abcdef"
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		fmt.Fprintf(w, "%s %q %q %q %q %q", r.Method, r.RequestURI, r.Header["X-Text"], r.Header["Cookie"], r.Header["Authorization"], body)
	}))
	t.Cleanup(server.Close)
	target := checktest.Open(t, spec.Scan{
		Target: server.URL, Writes: spec.WritesAll, TLS: spec.TLS{Insecure: true},
		Authentication: &spec.Authentication{Type: spec.AuthBearer, Token: token},
		Headers:        map[string]string{"Cookie": cookie},
	})

	for _, c := range []struct{ name, path, header, body string }{
		{"shell syntax", "/a?q='\"$(echo)`echo`;&x=!", "'\"$(echo x)`echo x` \\ !", "a='\"$(echo x)`echo x`\\"},
		{"dots and globs", "/a/../b/./[1-3]/{x,y}?z[]=1", "", "x"},
		{"leading at sign", "/a", "@notes.txt", "@notes.txt"},
		{"control characters", "/é x", "a\tb\xff\u202e", "-\x00\x1b[2J\r\n%s\\n\xff\n\n"},
	} {
		t.Run(c.name, func(t *testing.T) {
			exchange, err := target.Env.Send(t.Context(), endpoint.Request{
				Method: http.MethodPost, URL: server.URL + c.path, Body: []byte(c.body),
				Header: http.Header{"X-Text": {c.header}, "Cookie": {"shelf=it's"}, "Content-Type": {"text/plain"}},
			})
			if err != nil {
				t.Fatal(err)
			}
			command := proof.CurlCommand(exchange, target.Gate.Redactor())
			if strings.ContainsFunc(command, func(r rune) bool { return !unicode.IsPrint(r) }) || strings.Contains(command, "t0ken") {
				t.Errorf("unsafe to show: %q", command)
			}
			output := shell(t, command, session.TokenVariable+"="+token, session.CookieVariable+"="+cookie)
			if !strings.HasSuffix(output, string(exchange.Reply.Body)) {
				t.Errorf("%s\ngave %s\nwant %s", command, output, exchange.Reply.Body)
			}
		})
	}
}

func TestCurlTakesAFormsTokenFromAVariable(t *testing.T) {
	target := checktest.Serve(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		fmt.Fprintf(w, "%s %s", r.RequestURI, body)
	})
	placeholder := formtoken.Placeholder(0)
	for _, body := range []string{"a='&t=" + placeholder, "%s\r\n" + placeholder + "\r\n"} {
		exchange, err := target.Env.Send(t.Context(),
			endpoint.Request{Method: http.MethodPost, URL: target.URL + "/a?t=" + placeholder, Body: []byte(body)})
		if err != nil {
			t.Fatal(err)
		}
		command := proof.CurlCommand(exchange, target.Gate.Redactor())
		want := strings.ReplaceAll(string(exchange.Reply.Body), placeholder, "a%2Bb")
		if output := shell(t, command, placeholder+"=a%2Bb"); !strings.HasSuffix(output, want) {
			t.Errorf("%s\ngave %q\nwant %q", command, output, want)
		}
	}
}
