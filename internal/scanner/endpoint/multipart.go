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
	// fileName is "" for a text field.
	fileName string
}

// multipartFields gives the text fields and the names of files. A file's content is sent
// as it is, so that no probe is stored on the target as a file.
func multipartFields(t Template) []field {
	parts, _ := partsOf(t)
	return fieldsOf(parts)
}

func fieldsOf(parts []part) []field {
	fields := make([]field, len(parts))
	for i, p := range parts {
		if fields[i] = p.field; p.fileName != "" {
			fields[i] = field{name: p.name + fileNameEnding, value: p.fileName}
		}
	}
	return numbered(fields)
}

func setMultipart(t Template, name, value string) Template {
	parts, boundary := partsOf(t)
	if at := indexOf(fieldsOf(parts), name); at >= 0 && parts[at].fileName != "" {
		parts[at].header = parts[at].withFileName(value)
	} else if at >= 0 {
		parts[at].value = value
	}
	return t.withParts(parts, boundary)
}

func (t Template) withParts(parts []part, boundary string) Template {
	var body strings.Builder
	writer := multipart.NewWriter(&body)
	if len(parts) == 0 || writer.SetBoundary(boundary) != nil {
		return t
	}
	for _, p := range parts {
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
		parts = append(parts, part{field{name: p.FormName(), value: string(content)}, p.Header, p.FileName()})
	}
}
