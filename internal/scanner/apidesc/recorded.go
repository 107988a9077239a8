package apidesc

import (
	"cmp"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"net/url"
	"regexp"
	"strings"
)

// recordedField is a field of a query or a form that somebody really sent.
type recordedField struct {
	name, value string
	isFile      bool
}

var (
	pathSession  = regexp.MustCompile(`(?i);[\w.]*sess[^/;]*`)
	emailAddress = regexp.MustCompile(`[\w.+-]+@[\w-]+(?:\.[\w-]+)*\.[A-Za-z]{2,}`)
)

func unescaped(decode func(string) (string, error), encoded string) string {
	if decoded, err := decode(encoded); err == nil {
		return decoded
	}
	return encoded
}

func splitPairs(encoded string) []recordedField {
	var fields []recordedField
	for p := range strings.SplitSeq(encoded[:min(len(encoded), maxRequest)], "&") {
		if name, value, _ := strings.Cut(p, "="); name != "" {
			fields = append(fields, recordedField{name: unescaped(url.QueryUnescape, name), value: unescaped(url.QueryUnescape, value)})
		}
	}
	return fields
}

// recordedPath takes the credentials out of a path.
func (s *sampler) recordedPath(path string) string {
	segments := strings.Split(pathSession.ReplaceAllString(path, ""), "/")
	for i, segment := range segments {
		if s.isToken("", unescaped(url.PathUnescape, segment)) {
			segments[i] = s.marker
		}
	}
	return strings.Join(segments, "/")
}

// recordedValue gives a field's value, or a stand-in if that is not safe to send.
func (s *sampler) recordedValue(f recordedField) *node {
	if f.isFile {
		return &node{kind: text, text: s.marker, isFile: true}
	}
	value := s.sampleScalar(valueSpec{name: f.name, example: textNode(f.value)}, schema{})
	s.spend(1 + len(value.text)/bytesPerStep)
	return value
}

// recordedQuery leaves tokens out, since the scan's own session supplies those.
func (s *sampler) recordedQuery(fields []recordedField) string {
	var pairs []string
	for _, f := range fields {
		if !s.isToken(f.name, f.value) && !s.exhausted() {
			pairs = append(pairs, pair(f.name, s.recordedValue(f).text))
		}
	}
	return strings.Join(pairs, "&")
}

func (s *sampler) setRecordedForm(op *Operation, mediaType string, fields []recordedField) {
	form := &node{kind: object}
	for _, f := range fields {
		if !s.exhausted() {
			form.members = append(form.members, member{f.name, s.recordedValue(f)})
		}
	}
	s.setBody(op, mediaType, form, "")
}

// setRecordedBody keeps a body's structure and values, but for those not safe to send.
func (s *sampler) setRecordedBody(op *Operation, mediaType, content string) error {
	how, start := encodingOf(mediaType), strings.TrimSpace(content)
	switch {
	case start == "":
		return nil
	case len(content) > maxRequest:
		return errTooLarge
	case how == asMultipart:
		fields, err := splitParts(mediaType, content)
		s.setRecordedForm(op, mediaType, fields)
		return err
	case start[0] == '{' || start[0] == '[':
		if given, err := parseJSON(content); err == nil {
			value, err := s.sample(valueSpec{example: given})
			op.Body = value.json()
			op.setContentType(cmp.Or(mediaType, jsonType))
			return err
		}
	case how == asForm:
		s.setRecordedForm(op, mediaType, splitPairs(content))
		return nil
	}
	if s.spend(len(content) / bytesPerStep) {
		op.Body = emailAddress.ReplaceAllLiteralString(s.redactText(content), s.freeText("email", ""))
		op.setContentType(cmp.Or(mediaType, "text/plain"))
	}
	return nil
}

func splitParts(mediaType, content string) ([]recordedField, error) {
	_, parameters, _ := mime.ParseMediaType(mediaType) // Without a boundary the first part fails.
	reader := multipart.NewReader(strings.NewReader(content), parameters["boundary"])
	var fields []recordedField
	for {
		part, err := reader.NextRawPart()
		if err != nil && len(fields) == 0 {
			return nil, errors.New("its multipart body cannot be read: record it again")
		} else if err != nil {
			return fields, nil
		}
		value, _ := io.ReadAll(part) // Browsers cut a recorded upload short.
		fields = append(fields, recordedField{part.FormName(), string(value), part.FileName() != ""})
	}
}
