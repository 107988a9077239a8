package endpoint

import (
	"io"
	"mime"
	"mime/multipart"
	"net/textproto"
	"strings"
)

type part struct {
	field
	header textproto.MIMEHeader
	isFile bool
}

// multipartFields gives the text fields. Files are sent as they are,
// so that no probe is stored on the target as a file.
func multipartFields(t Template) []field {
	var fields []field
	parts, _ := partsOf(t)
	for _, p := range parts {
		if !p.isFile {
			fields = append(fields, p.field)
		}
	}
	return fields
}

func setMultipart(t Template, name, value string) Template {
	parts, boundary := partsOf(t)
	var body strings.Builder
	writer := multipart.NewWriter(&body)
	if len(parts) == 0 || writer.SetBoundary(boundary) != nil {
		return t
	}
	found := false
	for _, p := range parts {
		if p.name == name && !p.isFile && !found {
			p.value, found = value, true
		}
		// Writing to a strings.Builder cannot fail.
		content, _ := writer.CreatePart(p.header)
		_, _ = io.WriteString(content, p.value)
	}
	_ = writer.Close()
	t.Body = body.String()
	return t
}

func partsOf(t Template) (parts []part, boundary string) {
	kind, params, err := mime.ParseMediaType(t.Header.Get("Content-Type"))
	if err != nil || kind != "multipart/form-data" {
		return nil, ""
	}
	reader := multipart.NewReader(strings.NewReader(t.Body), params["boundary"])
	for {
		p, err := reader.NextRawPart()
		if err != nil {
			return parts, params["boundary"]
		}
		content, err := io.ReadAll(p)
		if err != nil {
			return nil, ""
		}
		parts = append(parts, part{field{name: p.FormName(), value: string(content)}, p.Header, p.FileName() != ""})
	}
}
