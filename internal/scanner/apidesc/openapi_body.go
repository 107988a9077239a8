package apidesc

import (
	"cmp"
	"slices"
)

// setRequestBody builds a body in the media type whose inputs are the easiest to test.
func (im *importer) setRequestBody(op *Operation, body *node) error {
	body, err := im.follow(body)
	if err != nil {
		return err
	}
	types, err := im.follow(body.get("content"))
	content := types.entries()
	if err != nil || len(content) == 0 {
		return err
	}
	best := slices.MinFunc(content[:min(len(content), maxParts)], func(a, b member) int {
		return cmp.Compare(encodingOf(a.name), encodingOf(b.name))
	})
	media, err := im.follow(best.value)
	if err != nil {
		return err
	}
	return im.sampleBody(op, best.name, media.get("schema"), im.exampleOf(media))
}

func (im *importer) sampleBody(op *Operation, mediaType string, of, given *node) error {
	flat, err := im.flatten(of)
	if err != nil && given == nil {
		return err
	}
	// An example is often the body's text, even where the schema describes its structure.
	given, _ = im.follow(cmp.Or(given, flat.example())) // Without an example, the schema serves.
	if given.is(text) && (flat.typeName() != "string" || encodingOf(mediaType) != asJSON) {
		return im.setRecordedBody(op, mediaType, given.text)
	}
	if given == nil && flat.typeName() == "" && encodingOf(mediaType) != asText {
		given = &node{kind: object}
	}
	value, err := im.sample(valueSpec{schemas: []*node{of}, example: given})
	if err == nil {
		im.setBody(op, mediaType, value, flat.name)
	}
	return err
}

func (im *importer) setSwaggerBody(op *Operation, operation *node, parameters []*node) error {
	var consumes []string
	listed := cmp.Or(operation.get("consumes"), im.root.get("consumes")).elements()
	for _, mediaType := range listed[:min(len(listed), maxParts)] {
		consumes = append(consumes, mediaType.keyword())
	}
	slices.SortStableFunc(consumes, func(a, b string) int { return cmp.Compare(encodingOf(a), encodingOf(b)) })
	form, formEncoding := &node{kind: object}, formType
	for _, p := range parameters {
		switch p.get("in").keyword() {
		case "body":
			return im.sampleBody(op, append(consumes, jsonType)[0], p.get("schema"), nil)
		case "formdata":
			value, err := im.sampleParameter(p)
			if err != nil {
				return err
			}
			if how := im.styleOf(p); value.is(list) && !how.explode {
				value = textNode(joined(value, how))
			}
			if value.isFile || slices.Contains(consumes, multipartType) && !slices.Contains(consumes, formType) {
				formEncoding = multipartType
			}
			form.members = append(form.members, member{p.get("name").text, value})
		}
	}
	if len(form.members) > 0 {
		im.setBody(op, formEncoding, form, "")
	}
	return nil
}
