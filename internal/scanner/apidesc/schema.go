package apidesc

import "slices"

const maxParts = 64

// schema lists the schemas that one value must satisfy: a schema itself, what it
// refers to, all of its allOf, and one choice of its oneOf and anyOf.
type schema struct {
	parts []*node
	// name is that of the first definition referred to.
	name string
	// tag is the property that tells which choice was made, with its value.
	tag member
}

func (s *sampler) flatten(nodes ...*node) (schema, error) {
	var flat schema
	for _, n := range nodes {
		if err := s.include(&flat, n); err != nil {
			return schema{}, err
		}
	}
	return flat, nil
}

func (s *sampler) include(flat *schema, n *node) error {
	if !n.is(object) || slices.Contains(flat.parts, n) {
		return nil
	}
	if len(flat.parts) >= maxParts || !s.spend(1+len(n.get("allOf").elements())) {
		return errTooLarge
	}
	if properties := n.get("properties"); properties.get("$ref").is(text) {
		target, err := s.follow(properties)
		if err != nil {
			return err
		}
		properties.members, properties.index = target.members, nil
	}
	flat.parts = append(flat.parts, n)
	others := slices.Clone(n.get("allOf").elements())
	if ref := n.get("$ref"); ref.is(text) {
		target, err := s.resolveRef(ref)
		if err != nil {
			return err
		}
		if others = append(others, target); flat.name == "" {
			flat.name = definitionName(ref.text)
		}
	}
	for _, keyword := range []string{"oneOf", "anyOf"} {
		if choice := s.choose(n.get(keyword).elements()); choice != nil {
			others = append(others, choice)
			flat.tagWith(n.get("discriminator"), choice.get("$ref").String())
		}
	}
	for _, other := range others {
		if err := s.include(flat, other); err != nil {
			return err
		}
	}
	return nil
}

// choose prefers a choice that can be read, is not null and is not being built already.
func (s *sampler) choose(choices []*node) *node {
	for _, choice := range choices[:min(len(choices), maxParts)] {
		if target, err := s.follow(choice); err == nil && target.get("type").keyword() != "null" && !slices.Contains(s.building, target) {
			return choice
		}
	}
	return (&node{items: choices}).first()
}

func (flat *schema) tagWith(discriminator *node, ref string) {
	if discriminator.get("propertyName") == nil || ref == "" {
		return
	}
	flat.tag = member{discriminator.get("propertyName").String(), textNode(definitionName(ref))}
	mapping := discriminator.get("mapping").entries()
	for _, m := range mapping[:min(len(mapping), maxParts)] {
		if definitionName(m.value.String()) == definitionName(ref) {
			flat.tag.value = textNode(m.name)
			return
		}
	}
}

// get gives a keyword from the first part that has it.
func (flat schema) get(keyword string) *node {
	for _, part := range flat.parts {
		if value := part.get(keyword); value != nil && !value.is(null) {
			return value
		}
	}
	return nil
}

// each gives what every part says under a path of keywords.
func (flat schema) each(keywords ...string) []*node {
	var found []*node
	for _, n := range flat.parts {
		for _, keyword := range keywords {
			n = n.get(keyword)
		}
		if n != nil {
			found = append(found, n)
		}
	}
	return found
}

// count gives a keyword such as minItems, or otherwise.
func (flat schema) count(keyword string, otherwise int) int {
	if f, ok := flat.get(keyword).number(); ok && f >= 0 {
		return int(min(f, maxRequest+1))
	}
	return otherwise
}

// typeName gives the stated type, or the one that other keywords imply, or "".
func (flat schema) typeName() string {
	stated := flat.get("type")
	for _, option := range stated.elements()[:min(len(stated.elements()), maxParts)] {
		if option.keyword() != "null" && !option.is(null) {
			return option.keyword()
		}
	}
	switch {
	case stated.keyword() != "":
		return stated.keyword()
	case flat.get("properties") != nil || flat.get("additionalProperties") != nil:
		return "object"
	case flat.get("items") != nil || flat.get("prefixItems") != nil:
		return "array"
	case flat.get("minimum") != nil || flat.get("maximum") != nil:
		return "number"
	}
	return ""
}
