package apidesc

import (
	"errors"
	"slices"
)

// sampleComposite builds an object or an array, unless it is already being built.
func (s *sampler) sampleComposite(at valueSpec, flat schema, build func(valueSpec, schema) (*node, error)) (*node, error) {
	// A shared base is no recursion, so only the part that defines the value counts.
	i := slices.IndexFunc(flat.parts, func(part *node) bool { return part.get("$ref") == nil })
	if i < 0 || at.example != nil {
		return build(at, flat)
	}
	if slices.Contains(s.building, flat.parts[i]) {
		return nil, errRecursive
	}
	s.building = append(s.building, flat.parts[i])
	defer func() { s.building = s.building[:len(s.building)-1] }()
	return build(at, flat)
}

func (s *sampler) sampleList(at valueSpec, flat schema) (*node, error) {
	value, given := &node{kind: list}, at.example.elements()
	if at.example != nil && !at.example.is(list) {
		given = []*node{at.example}
	}
	tuple, least := flat.get("prefixItems").elements(), flat.count("minItems", 0)
	count := min(max(least, len(tuple), 1), flat.count("maxItems", maxRequest))
	if at.example.is(list) {
		count = min(len(given), max(least, maxParts))
	}
	for i := range count {
		item := valueSpec{name: at.name, schemas: flat.each("items"), depth: at.depth + 1}
		if i < len(tuple) {
			item.schemas = tuple[i : i+1]
		}
		if i < len(given) {
			item.example = given[i]
		} else if i > 0 && flat.get("uniqueItems").isTrue() {
			item.example = s.distinctItem(item, value.items[0], i)
		}
		made, err := s.sample(item)
		if errors.Is(err, errRecursive) && least == 0 {
			break
		} else if err != nil {
			return nil, err
		}
		value.items = append(value.items, made)
	}
	return value, nil
}

func (s *sampler) sampleObject(at valueSpec, flat schema) (*node, error) {
	value := &node{kind: object}
	names, required := s.propertiesOf(flat, at.example)
	for _, name := range names {
		property := valueSpec{name, flat.each("properties", name), at.example.get(name), at.depth + 1}
		if name == flat.tag.name && property.example == nil {
			property.example = flat.tag.value
		}
		isFull := len(value.members) >= flat.count("maxProperties", maxRequest)
		if !required[name] && (isFull || at.depth >= optionalDepth || s.steps < maxOperationSteps/2) {
			continue
		}
		if own, err := s.flatten(property.schemas...); err == nil && own.get("readOnly").isTrue() {
			continue
		}
		made, err := s.sample(property)
		switch {
		case err == nil:
			value.members = append(value.members, member{name, made})
		case required[name] || s.exhausted():
			return nil, err
		default:
			s.omit(name, err)
		}
	}
	if free := flat.get("additionalProperties"); len(names) == 0 && at.example == nil && free.is(object) {
		if made, err := s.sample(valueSpec{schemas: []*node{free}, depth: at.depth + 1}); err == nil {
			value.members = []member{{s.marker, made}}
		}
	}
	return value, nil
}

// propertiesOf lists an example's properties, or else a schema's, and tells which must be there.
func (s *sampler) propertiesOf(flat schema, given *node) (names []string, required map[string]bool) {
	required = map[string]bool{}
	listed := map[string]bool{}
	note := func(name string, needed bool) {
		if !s.spend(len(name) / bytesPerStep) {
			return
		}
		if required[name] = required[name] || needed; !listed[name] {
			names, listed[name] = append(names, name), true
		}
	}
	for _, properties := range flat.each("properties") {
		if given == nil && s.spend(len(properties.members)) {
			for _, m := range properties.members {
				note(m.name, m.value.get("required").isTrue())
			}
		}
	}
	if s.spend(len(given.entries())) {
		for _, m := range given.entries() {
			note(m.name, true)
		}
	}
	for _, needed := range flat.each("required") {
		if given == nil && s.spend(len(needed.items)) {
			for _, name := range needed.items {
				note(name.text, true)
			}
		}
	}
	return names, required
}
