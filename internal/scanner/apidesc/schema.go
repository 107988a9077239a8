package apidesc

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

const maxParts = 64

var errExternal = errors.New("a $ref names another file or host, which is not fetched: bundle the description into one file")

// follow gives what n refers to, or n if it is no reference.
func (s *sampler) follow(n *node) (*node, error) {
	for range maxParts {
		if !n.get("$ref").is(text) {
			return n, nil
		}
		var err error
		if n, err = s.resolveRef(n.get("$ref").text); err != nil {
			return nil, err
		}
	}
	return nil, errors.New("its references go round in a circle: make one of them name a definition")
}

func (s *sampler) resolveRef(ref string) (*node, error) {
	pointer, local := strings.CutPrefix(strings.TrimSpace(ref), "#")
	if !local {
		return nil, errExternal
	}
	if !s.spend(1 + len(pointer)/bytesPerStep) {
		return nil, errTooLarge
	}
	pointer = unescaped(url.PathUnescape, pointer)
	n := s.root
	for step := range strings.SplitSeq(strings.TrimPrefix(pointer, "/"), "/") {
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(n.elements()) {
			n = n.items[i]
		} else {
			n = n.get(strings.ReplaceAll(strings.ReplaceAll(step, "~1", "/"), "~0", "~"))
		}
	}
	if n == nil {
		return nil, fmt.Errorf("$ref %q names nothing: define it, or correct the name", printable(ref))
	}
	return n, nil
}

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
	flat.parts = append(flat.parts, n)
	others := slices.Clone(n.get("allOf").elements())
	if ref := n.get("$ref"); ref.is(text) {
		target, err := s.resolveRef(ref.text)
		if err != nil {
			return err
		}
		if others = append(others, target); flat.name == "" {
			flat.name = lastStep(ref.text)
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

func lastStep(ref string) string { return ref[strings.LastIndexByte(ref, '/')+1:] }

func (flat *schema) tagWith(discriminator *node, ref string) {
	if discriminator.get("propertyName") == nil || ref == "" {
		return
	}
	flat.tag = member{discriminator.get("propertyName").String(), textNode(lastStep(ref))}
	mapping := discriminator.get("mapping").entries()
	for _, m := range mapping[:min(len(mapping), maxParts)] {
		if lastStep(m.value.String()) == lastStep(ref) {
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
