package dashboard

import (
	"bytes"
	"cmp"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"assay/internal/platform"
	"assay/internal/platform/problem"
	"assay/internal/transport/api"
)

// reply is an answer that has not been sent yet. If send fails, it has written nothing.
type reply interface{ send(*call) error }

// page is pages/NAME.html, drawn with data.
type page struct {
	name, title string
	data        any
	// status is 200, or that of the call's refusal, unless it is set.
	status int
}

func show(name, title string, data any) page { return page{name: name, title: title, data: data} }

func (p page) send(c *call) error {
	draw := func(to io.Writer) error {
		return templates()[p.name].ExecuteTemplate(to, "layout", view{c, p.title, p.data})
	}
	status := http.StatusOK
	if c.refusal != nil {
		status = api.StatusOf(c.refusal.Code)
		// A refusal is worded with the labels of the page's fields, which are known once it has been drawn.
		if err := draw(io.Discard); err != nil {
			return err
		}
	}
	var body bytes.Buffer
	if err := draw(&body); err != nil {
		return err
	}
	c.write(cmp.Or(p.status, status), "text/html; charset=utf-8", body.Bytes())
	return nil
}

func (c *call) write(status int, contentType string, body []byte) {
	c.status = status
	c.writer.Header().Set("Content-Type", contentType)
	c.writer.WriteHeader(status)
	_, _ = c.writer.Write(body) // It fails only when the browser has gone.
}

// redirect is an address for the browser to get next.
type redirect string

func (r redirect) send(c *call) error {
	c.writer.Header().Set("Location", string(r))
	c.write(http.StatusSeeOther, "text/plain; charset=utf-8", nil)
	return nil
}

// done leads to a page that confirms an action. Its template defines the wording as "done.WHAT", so no link can put words on a page.
func done(address, what string) redirect {
	separator := "?"
	if strings.Contains(address, "?") {
		separator = "&"
	}
	return redirect(address + separator + "done=" + url.QueryEscape(what))
}

// download is a file, which the browser must not run.
type download struct {
	platform.Download
	content []byte
}

func (d download) send(c *call) error {
	c.writer.Header().Set("Content-Disposition", d.Disposition())
	c.writer.Header().Set("Content-Security-Policy", "sandbox; "+policy)
	c.write(http.StatusOK, d.ContentType, d.content)
	return nil
}

func failure(c *call, err error) page {
	known := problem.Shown(err, c.id)
	c.refusal = nil
	status := api.StatusOf(known.Code)
	data := struct{ Message, List string }{Message: known.Message}
	section, _, _ := strings.Cut(strings.TrimPrefix(c.request.URL.Path, "/"), "/")
	if known.Code == problem.NotFound && slices.Contains(listPages, section) {
		data.List = section
	}
	return page{name: "failure", title: http.StatusText(status), data: data, status: status}
}

// listPages are the ways on from a record that has expired or was deleted.
var listPages = []string{"applications", "scans", "findings", "reports"}
