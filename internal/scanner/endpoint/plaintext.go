package endpoint

import (
	"cmp"
	"net/http"
	"strings"
)

// PlainType is the content type of a form that is sent as lines of name=value.
const PlainType = "text/plain"

// PlainText gives a body of PlainType. Of an upload only the name is sent.
func (s Submission) PlainText() string {
	var body strings.Builder
	for _, e := range s {
		body.WriteString(e.Name + "=" + cmp.Or(e.FileName, e.Value) + "\r\n")
	}
	return body.String()
}

// IsPlainForm reports whether a request's body is a form's, of PlainType.
func IsPlainForm(control Control, header http.Header) bool {
	return control.Form && MediaType(header) == PlainType
}

// plainFields takes a line with no equals sign for more of the value before it.
func plainFields(body string) []field {
	var fields []field
	start := 0
	for line := range strings.SplitSeq(strings.TrimSuffix(body, "\r\n"), "\r\n") {
		end := start + len(line)
		if name, _, isPair := strings.Cut(line, "="); isPair && name != "" {
			fields = append(fields, field{name: name, start: start + len(name+"="), encode: func(value string) string { return value }})
		}
		if len(fields) > 0 {
			last := &fields[len(fields)-1]
			last.end, last.value = end, body[last.start:end]
		}
		start = end + len("\r\n")
	}
	return numbered(fields)
}

func (t Template) isPlainForm() bool { return IsPlainForm(t.Control, t.Header) }
