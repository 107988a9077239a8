package apidesc

import (
	"cmp"
	"errors"
	"net/http"
	"slices"
)

// fieldSchemas gives the type and format of each kind of field that is not plain text.
var fieldSchemas = map[string][2]string{
	"integer": {"integer"}, "float": {"number"}, "decimal": {"number"}, "boolean": {"boolean"},
	"date": {"string", "date"}, "datetime": {"string", "date-time"}, "time": {"string", "time"}, "duration": {"string", "duration"},
	"email": {"string", "email"}, "url": {"string", "uri"}, "uuid": {"string", "uuid"},
	"file upload": {"string", "binary"}, "image upload": {"string", "binary"},
	"list": {"array"}, "multiple choice": {"array"}, "nested object": {"object"},
}

// Actions reads the reply that Django REST framework gives to OPTIONS at an escaped path. Any other reply gives no operation.
func Actions(content []byte, origin, path, marker string) Description {
	d := Description{Format: "Django REST framework's OPTIONS"}
	if len(content) > maxRequest {
		return d
	}
	root, err := parseJSON(string(content))
	if err != nil {
		return d
	}
	im := &importer{sampler: sampler{root: root, marker: marker, stepsLeft: maxDocumentSteps}}
	for _, method := range []string{http.MethodPost, http.MethodPut, http.MethodPatch} {
		fields := root.get("actions").get(method)
		if len(fields.entries()) == 0 {
			continue
		}
		op := Operation{Method: method, Origin: origin, Path: path, Header: http.Header{"Accept": {jsonType}}}
		im.beginOperation()
		im.writes = true
		mediaType := jsonType
		if slices.ContainsFunc(fields.entries(), func(m member) bool { return isUpload(m.value) && isNeeded(m.value) }) {
			mediaType = multipartType
		}
		if err := im.sampleBody(&op, mediaType, objectSchema(fields), nil); err != nil || len(op.Body) > maxRequest {
			d.Skipped = append(d.Skipped, method+" "+printable(path)+": "+cmp.Or(err, errors.New("its body is too long")).Error())
			continue
		}
		d.Operations = append(d.Operations, op)
	}
	return d
}

func isUpload(field *node) bool { return fieldSchemas[field.get("type").keyword()][1] == "binary" }

func isNeeded(field *node) bool {
	return field.get("required").isTrue() && !field.get("read_only").isTrue()
}

// objectSchema leaves out the optional fields for which no value that is made up would be accepted: uploads and relations.
func objectSchema(fields *node) *node {
	properties, required := &node{kind: object}, &node{kind: list}
	for _, m := range fields.entries() {
		isOpaque := isUpload(m.value) || isRelation(m.value)
		if m.value.get("read_only").isTrue() || isOpaque && !isNeeded(m.value) {
			continue
		}
		properties.members = append(properties.members, member{m.name, fieldSchema(m.value)})
		if isNeeded(m.value) {
			required.items = append(required.items, textNode(m.name))
		}
	}
	return &node{kind: object, members: []member{{"properties", properties}, {"required", required}}}
}

// isRelation recognises the type that the framework gives to a key of another record.
func isRelation(field *node) bool {
	return field.get("type").keyword() == "field" && field.get("child") == nil && field.get("choices") == nil
}

func fieldSchema(field *node) *node {
	known := fieldSchemas[field.get("type").keyword()]
	schema := &node{kind: object}
	add := func(keyword string, value *node) {
		if value != nil {
			schema.members = append(schema.members, member{keyword, value})
		}
	}
	var choices *node
	if offered := field.get("choices").elements(); len(offered) > 0 {
		choices = &node{kind: list}
		for _, choice := range offered {
			if value := choice.get("value"); value.String() != "" {
				choices.items = append(choices.items, value)
			}
		}
	}
	switch {
	case field.get("children") != nil:
		return objectSchema(field.get("children"))
	case field.get("child") != nil && known[0] == "object":
		add("additionalProperties", fieldSchema(field.get("child")))
	case field.get("child") != nil:
		add("items", fieldSchema(field.get("child")))
	case known[0] == "array" && choices != nil:
		add("items", &node{kind: object, members: []member{{"enum", choices}}})
	case choices != nil:
		add("enum", choices)
	case isRelation(field):
		add("type", textNode("integer"))
	default:
		add("type", textNode(cmp.Or(known[0], "string")))
		add("format", textNode(known[1]))
		add("minLength", field.get("min_length"))
		add("maxLength", field.get("max_length"))
		add("minimum", field.get("min_value"))
		add("maximum", field.get("max_value"))
	}
	return schema
}
