package endpoint

import (
	"cmp"
	"io"
	"mime/multipart"
	"net/url"
	"strings"
)

// The content types of a Submission. A fixed boundary keeps a form's request the same in every scan.
const (
	FormType      = "application/x-www-form-urlencoded"
	MultipartType = "multipart/form-data; boundary=" + boundary
	boundary      = "AssayFormBoundary7MA4YWxkTrZu0gW"
)

// Submission is what a browser sends for a form, in order.
type Submission []Entry

// Entry is one field. With a FileName it is an upload, whose content is Value.
type Entry struct{ Name, Value, FileName string }

// URLEncoded gives a query, or a body of FormType. Of an upload only the name is sent.
func (s Submission) URLEncoded() string {
	pairs := make([]string, len(s))
	for i, e := range s {
		pairs[i] = url.QueryEscape(e.Name) + "=" + url.QueryEscape(cmp.Or(e.FileName, e.Value))
	}
	return strings.Join(pairs, "&")
}

// Multipart gives a body of MultipartType. It ignores errors, since writing to a strings.Builder cannot fail.
func (s Submission) Multipart() string {
	var body strings.Builder
	w := multipart.NewWriter(&body)
	_ = w.SetBoundary(boundary)
	for _, e := range s {
		if e.FileName == "" {
			_ = w.WriteField(e.Name, e.Value)
		} else {
			file, _ := w.CreateFormFile(e.Name, e.FileName)
			_, _ = io.WriteString(file, e.Value)
		}
	}
	_ = w.Close()
	return body.String()
}
