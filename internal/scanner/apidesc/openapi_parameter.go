package apidesc

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// style is how a parameter's array or object is written. Its name is in lower case.
type style struct {
	name    string
	explode bool
}

var separators = map[string]string{"spacedelimited": " ", "ssv": " ", "pipedelimited": "|", "pipes": "|", "tsv": "\t"}

func (im *importer) styleOf(parameter *node) style {
	if im.isSwagger() {
		format := parameter.get("collectionFormat").keyword()
		return style{format, format == "multi"}
	}
	name := cmp.Or(parameter.get("style").keyword(), "form")
	if explode := parameter.get("explode"); explode != nil {
		return style{name, explode.isTrue()}
	}
	return style{name, name == "form" && parameter.get("in").keyword() == "query"}
}

// joined writes a value as one text.
func joined(value *node, how style) string {
	if !value.is(list) && !value.is(object) {
		return value.text
	}
	var parts []string
	for _, item := range value.items {
		parts = append(parts, item.plain())
	}
	for _, m := range value.members {
		if how.explode {
			parts = append(parts, m.name+"="+m.value.plain())
		} else {
			parts = append(parts, m.name, m.value.plain())
		}
	}
	return strings.Join(parts, cmp.Or(separators[how.name], ","))
}

func queryPairs(name string, value *node, how style) []string {
	var pairs []string
	switch {
	case value.is(object) && how.name == "deepobject":
		for _, m := range value.members {
			pairs = append(pairs, queryPairs(name+"["+m.name+"]", m.value, style{how.name, true})...)
		}
	case value.is(object) && how.explode:
		for _, m := range value.members {
			pairs = append(pairs, queryPairs(m.name, m.value, how)...)
		}
	case value.is(list) && how.explode:
		for _, item := range value.items {
			pairs = append(pairs, pair(name, item.plain()))
		}
	default:
		pairs = []string{pair(name, joined(value, how))}
	}
	return pairs
}

// parametersOf gives a path's parameters, overridden by its operation's.
func (im *importer) parametersOf(item, operation *node) ([]*node, error) {
	var parameters []*node
	for _, holder := range []*node{item, operation} {
		listed, err := im.follow(holder.get("parameters"))
		if err != nil {
			return nil, err
		}
		if listed != nil && !listed.is(list) && !listed.is(null) {
			return nil, errors.New("its parameters are not a list: write each as an item with name and in")
		}
		for _, entry := range listed.elements() {
			p, err := im.follow(entry)
			if err != nil {
				return nil, err
			}
			if !im.spend(1 + (len(parameters)+len(p.get("name").String()))/bytesPerStep) {
				return nil, errTooLarge
			}
			if p.get("name").String() == "" || p.get("in").keyword() == "" {
				return nil, errors.New("a parameter lacks name or in: give it both")
			}
			parameters = append(slices.DeleteFunc(parameters, func(known *node) bool {
				return known.get("name").text == p.get("name").text && known.get("in").keyword() == p.get("in").keyword()
			}), p)
		}
	}
	return parameters, nil
}

// exampleOf gives the example of a parameter or a media type, or nil.
func (im *importer) exampleOf(holder *node) *node {
	given := cmp.Or(holder.get("example"), holder.get("x-example"))
	if examples := holder.get("examples").entries(); given == nil && len(examples) > 0 {
		first, _ := im.follow(examples[0].value) // Without an example, the schema serves.
		given = first.get("value")
	}
	if given, _ = im.follow(given); given.is(null) {
		return nil
	}
	return given
}

func (im *importer) sampleParameter(p *node) (*node, error) {
	at := valueSpec{name: p.get("name").text, schemas: []*node{cmp.Or(p.get("schema"), p)}, example: im.exampleOf(p)}
	content := p.get("content").entries()
	if len(content) == 0 {
		return im.sample(at)
	}
	at.schemas, at.example = []*node{content[0].value.get("schema")}, cmp.Or(at.example, im.exampleOf(content[0].value))
	value, err := im.sample(at)
	return textNode(value.plain()), err
}

// setParameters fills in the path, the query and the headers. Cookies are the session's.
func (im *importer) setParameters(op *Operation, parameters []*node) error {
	var query []string
	for _, p := range parameters {
		name, in, required := p.get("name").text, p.get("in").keyword(), p.get("required").isTrue()
		if in == "body" || in == "formdata" || in == "cookie" || in == "query" && !required && im.isToken(name, "") {
			continue
		}
		value, err := im.sampleParameter(p)
		if err != nil && (required || in == "path") {
			return err
		} else if err != nil {
			im.omit(name, err)
			continue
		}
		switch how := im.styleOf(p); in {
		case "query":
			if query = append(query, queryPairs(name, value, how)...); !required {
				op.Optional = append(op.Optional, name)
			}
		case "header":
			im.setHeader(op.Header, name, joined(value, how))
		case "path":
			op.setVariable(name, joined(value, how), how)
		default:
			return fmt.Errorf("parameter %q is in %q: use path, query, header or cookie", printable(name), printable(in))
		}
	}
	op.Query = strings.Join(query, "&")
	return nil
}

func (op *Operation) setVariable(name, value string, how style) {
	for variable := range op.Variables {
		if variable != name && (op.Variables[name] != "" || !strings.EqualFold(variable, name)) {
			continue
		}
		op.Variables[variable] = cmp.Or(value, "1")
		prefix := map[string]string{"label": ".", "matrix": ";" + escapePath(variable) + "="}[how.name]
		op.Path = strings.Replace(op.Path, "{"+variable+"}", prefix+"{"+variable+"}", 1)
	}
}
