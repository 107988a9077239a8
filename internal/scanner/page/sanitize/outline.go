package sanitize

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"

	"golang.org/x/net/html"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/endpoint/placeholder"
	"assay/internal/scanner/page/formtoken"
	"assay/internal/scanner/page/markup"
	"assay/internal/scanner/page/password"
	"assay/internal/scanner/redact"
)

// readBytes bounds the text that is searched for secrets. It is far beyond what
// a model is shown, so that no secret in that part is cut before it is recognised.
const readBytes = 64 << 10

// Reply gives all of a reply that a model may learn.
func Reply(redactor *redact.Redactor, reply *endpoint.Response) string {
	head := fmt.Sprintf("%d %s", reply.Status, http.StatusText(reply.Status))
	if location := reply.Header.Get("Location"); location != "" {
		head += "\nLocation: " + location
	}
	text := reply.Text()
	switch {
	case reply.IsHTML():
		text = Outline(text)
	case strings.ContainsRune(text, 0):
		text = fmt.Sprintf("%d bytes of %s", len(reply.Body), reply.MediaType())
	}
	return Text(redactor, head+"\n\n"+text[:min(len(text), readBytes)])
}

// Outline gives a page's text, links and forms, without the markup that would take most of the tokens.
func Outline(page string) string {
	var out strings.Builder
	tokens, hidden := html.NewTokenizer(strings.NewReader(page)), false
	for kind := tokens.Next(); kind != html.ErrorToken && out.Len() < readBytes; kind = tokens.Next() {
		switch token := tokens.Token(); kind {
		case html.TextToken:
			if text := strings.Join(strings.Fields(token.Data), " "); text != "" && !hidden {
				out.WriteString(text + " ")
			}
		case html.StartTagToken, html.SelfClosingTagToken:
			hidden = token.Data == "script" || token.Data == "style"
			out.WriteString(describeTag(token))
		default:
			hidden = false
		}
	}
	lines := strings.FieldsFunc(out.String(), func(r rune) bool { return r == '\n' })
	return strings.Join(lines, "\n")
}

func describeTag(tag html.Token) string {
	get := markup.Attributes(tag.Attr).Get
	switch tag.Data {
	case "a":
		return "[link " + get("href") + "] "
	case "form":
		return fmt.Sprintf("\n[form %s %s] ", strings.ToUpper(cmp.Or(get("method"), http.MethodGet)), get("action"))
	case "input", "select", "textarea", "button":
		value := get("value")
		if get("type") == "hidden" && formtoken.Is(get("name"), value) {
			value = placeholder.Token
		} else if get("type") == password.InputType {
			value = ""
		}
		words := []string{cmp.Or(get("type"), tag.Data), fmt.Sprintf("%s=%q", get("name"), value)}
		for _, limit := range []string{"min", "max", "pattern", "placeholder"} {
			if get(limit) != "" {
				words = append(words, fmt.Sprintf("%s=%q", limit, get(limit)))
			}
		}
		return "[" + strings.Join(words, " ") + "] "
	case "option":
		return fmt.Sprintf("[option %q] ", get("value"))
	case "p", "div", "li", "tr", "br", "dt", "h1", "h2", "h3", "h4", "section", "pre":
		return "\n"
	default:
		return ""
	}
}
