package records

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/page/markup"
)

// FormPage is a page with a form for a record.
type FormPage struct {
	URL        string
	Reply      *endpoint.Response
	Checkboxes []Checkbox
}

// Checkbox is one of a form.
type Checkbox struct {
	Name              string
	Checked, Disabled bool
}

// Editor reads the record's editor as its owner. It gives nil if no link leads to one.
func (r *Record) Editor(ctx context.Context) (*FormPage, error) {
	acts, err := r.Offered(ctx, r.owner)
	i := slices.IndexFunc(acts, func(a Act) bool { return a.Verb == Edit })
	if err != nil || i < 0 {
		return nil, err
	}
	return r.readForms(ctx, ownRequest(endpoint.Template{Method: http.MethodGet, URL: acts[i].Control.Page}), r.fills)
}

// CreationPage reads the page of the form that created the record, with the checkboxes of all its forms.
func (r *Record) CreationPage(ctx context.Context) (*FormPage, error) {
	return r.readForms(ctx, endpoint.Request{Method: http.MethodGet, URL: r.Creation.Control.Page}, func(*html.Node) bool { return true })
}

func (r *Record) readForms(ctx context.Context, req endpoint.Request, counts func(form *html.Node) bool) (*FormPage, error) {
	shown, err := fetch(ctx, r.owner, req)
	if err != nil {
		return nil, err
	}
	document, err := markup.Parse(shown.reply.Text())
	if err != nil {
		return nil, err
	}
	p := &FormPage{URL: req.URL, Reply: shown.reply}
	for n := range document.Descendants() {
		if n.Type == html.ElementNode && n.Data == "form" && counts(n) {
			p.Checkboxes = append(p.Checkboxes, checkboxesIn(n)...)
		}
	}
	return p, nil
}

// fills reports whether a form holds one of the record's texts.
func (r *Record) fills(form *html.Node) bool {
	for n := range form.Descendants() {
		if strings.Contains(n.Data, r.Mark) || strings.Contains(markup.Attributes(n.Attr).Get("value"), r.Mark) {
			return true
		}
	}
	return false
}

func checkboxesIn(form *html.Node) (boxes []Checkbox) {
	for n := range form.Descendants() {
		if a := markup.Attributes(n.Attr); a.Is("type", "checkbox") && a.Get("name") != "" {
			boxes = append(boxes, Checkbox{a.Get("name"), a.Has("checked"), a.Has("disabled")})
		}
	}
	return boxes
}
