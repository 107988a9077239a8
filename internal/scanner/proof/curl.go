package proof

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"assay/internal/scanner/check"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/page/formtoken"
	"assay/internal/scanner/redact"
)

// CurlCannotShow begins the sentence of a description that says why the finding's command is not enough.
const CurlCannotShow = "One curl command cannot show this, since "

// maxCurlBody keeps a finding small; a longer body is read from a file.
const maxCurlBody = 32 << 10

// curlCommand gives one line for a POSIX shell that repeats a request. The line
// holds only printable text, and the shell expands nothing in it but the
// variables that stand for credentials and anti-forgery tokens.
func curlCommand(exchange check.Exchange, redactor *redact.Redactor) string {
	request, reply := exchange.Request, exchange.Reply
	words := []string{"curl", "--silent", "--show-error", "--include", "--path-as-is", "--globoff"}
	if reply.InsecureTLS {
		words = append(words, "--insecure")
	} else if reply.CustomCA {
		words = append(words, "--cacert", `"$ASSAY_TARGET_CA_FILE"`)
	}
	if reply.ClientCertificate {
		words = append(words, "--cert", `"$ASSAY_TARGET_CERT_FILE"`, "--key", `"$ASSAY_TARGET_CERT_KEY_FILE"`)
	}
	if reply.Status == http.StatusSwitchingProtocols {
		// The connection would stay open.
		words = append(words, "--max-time", "2")
	}
	switch {
	case request.Method == http.MethodHead:
		words = append(words, "--head")
	case request.Method != http.MethodGet || len(request.Body) > 0:
		words = append(words, "--request", quote(request.Method))
	}
	for _, credential := range reply.Credentials {
		if credential.Scheme != "" {
			words = append(words, "--"+strings.ToLower(credential.Scheme), "--user", `"$`+credential.Variable+`"`)
		}
	}
	for _, header := range headerWords(exchange, redactor) {
		words = append(words, "--header", header)
	}

	pipe := ""
	switch body := redactor.Text(string(request.Body)); {
	case body == "":
	case len(body) > maxCurlBody:
		words = append(words, "--data-binary", `"@$ASSAY_BODY_FILE"`)
	case printable(body):
		// Unlike --data, this does not read a file when the body begins with @.
		words = append(words, "--data-raw", quote(body))
	default:
		// An argument cannot hold a NUL, and substitution drops final newlines.
		pipe = printf(body) + " | "
		words = append(words, "--data-binary", "@-")
	}
	words = append(words, "--url", urlWord(exchange, redactor))
	return pipe + strings.Join(words, " ")
}

func urlWord(exchange check.Exchange, redactor *redact.Redactor) string {
	address := escapeURL(redactor.Text(exchange.Request.URL))
	for _, credential := range exchange.Reply.Credentials {
		if name := credential.Parameter; name != "" {
			return quote(endpoint.OpenParameter(endpoint.WithoutParameters(address, []string{name}), name)) + `"$` + credential.Variable + `"`
		}
	}
	return quote(address)
}

func headerWords(exchange check.Exchange, redactor *redact.Redactor) []string {
	own := exchange.Request.Header.Clone()
	var words []string
	for _, credential := range exchange.Reply.Credentials {
		if credential.Header == "" || credential.Scheme != "" {
			continue
		}
		start := credential.Header + ": " + credential.Prefix
		if cookies := own.Get("Cookie"); cookies != "" && strings.EqualFold(credential.Header, "Cookie") {
			start += redactor.Text(cookies) + "; "
		}
		own.Del(credential.Header)
		words = append(words, quote(start)+`"$`+credential.Variable+`"`)
	}
	for _, name := range slices.Sorted(maps.Keys(own)) {
		for _, value := range own[name] {
			switch {
			case strings.HasPrefix(name, "@"):
				// No request can carry such a header, and curl would read a file of that name.
			case value == "":
				words = append(words, quote(name+";"))
			default:
				words = append(words, quote(name+": "+redactor.Text(value)))
			}
		}
	}
	return words
}

// escapeURL encodes the bytes that cannot stand in a request line.
func escapeURL(address string) string {
	var out strings.Builder
	for _, c := range []byte(address) {
		if c <= ' ' || c >= 0x7f || c == '#' {
			fmt.Fprintf(&out, "%%%02X", c)
		} else {
			out.WriteByte(c)
		}
	}
	return out.String()
}

func printable(text string) bool {
	return utf8.ValidString(text) && !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) })
}

// quote makes text one word of a shell command.
func quote(text string) string {
	if printable(text) {
		return "'" + formtoken.Placeholders.ReplaceAllString(strings.ReplaceAll(text, "'", `'\''`), `'"$$$0"'`) + "'"
	}
	return `"$(` + printf(text) + `)"`
}

// printf gives a command that prints exactly text, with its tokens filled in.
func printf(text string) string {
	var format strings.Builder
	for i, c := range []byte(text) {
		if c < ' ' || c >= 0x7f || strings.IndexByte(`'\%`, c) >= 0 || (i == 0 && c == '-') {
			fmt.Fprintf(&format, `\%03o`, c)
		} else {
			format.WriteByte(c)
		}
	}
	command := "printf '" + formtoken.Placeholders.ReplaceAllLiteralString(format.String(), "%s") + "'"
	for _, variable := range formtoken.Placeholders.FindAllString(text, -1) {
		command += ` "$` + variable + `"`
	}
	return command
}
