package upload

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"assay/internal/scanner/check"
	"assay/internal/scanner/checks/config/headers"
	"assay/internal/scanner/endpoint"
)

// ActiveContent finds forms whose files are served so that a browser runs their scripts in the application's origin.
func ActiveContent() check.Check {
	return flaw{id: "upload-active-content", techniques: files.Pages.names(), try: tryPage}.check()
}

func tryPage(ctx context.Context, f *form, technique string) (check.Attempt, error) {
	marks := freshMarks(f.env)
	u, err := f.send(ctx, marks, files.Pages.file(technique, f.format, marks, ""))
	if err != nil {
		return check.Attempt{}, err
	}
	t := f.claim.Template
	own := []string{t.Origin(), check.Page(t.Control.Page).Origin(), check.Page(f.env.Target).Origin()}
	if !u.isServed() || !slices.Contains(own, check.Page(u.served.Request.URL).Origin()) || !runsScript(u.served.Reply, marks.word) {
		return f.attempt(u), nil
	}
	as := "with no Content-Type, so that a browser takes it for HTML"
	if mediaType := u.served.Reply.MediaType(); mediaType != "" {
		as = "as " + mediaType
	}
	return f.shown(u, fmt.Sprintf("The file %s was served from the application's origin %s, with its script element intact. "+
		"It was no attachment, and no Content Security Policy stops the script.", u.name, as)), nil
}

// runsScript reports whether a browser that opens the reply runs the script that holds word.
func runsScript(reply *endpoint.Response, word string) bool {
	disposition, _, _ := strings.Cut(strings.ToLower(reply.Header.Get("Content-Disposition")), ";")
	// Any disposition but inline is an attachment.
	if disposition = strings.TrimSpace(disposition); disposition != "" && disposition != "inline" && !strings.Contains(disposition, "=") {
		return false
	}
	switch text := string(reply.Body); reply.MediaType() {
	case "image/svg+xml", "text/xml", "application/xml", "application/xhtml+xml":
		if !strings.Contains(text, `<svg xmlns="http://www.w3.org/2000/svg"`) || strings.Contains(text, "<![CDATA[") {
			return false
		}
	case "":
		if !reply.IsHTML() || strings.EqualFold(reply.Header.Get("X-Content-Type-Options"), "nosniff") {
			return false
		}
	case "text/html":
	default:
		return false
	}
	for element := range check.Elements(string(reply.Body)) {
		if element.Data == "script" && len(element.Attr) == 0 && element.FirstChild != nil && element.FirstChild.Data == `void "`+word+`"` {
			return headers.RunsInlineScript(reply)
		}
	}
	return false
}
