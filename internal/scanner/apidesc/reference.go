package apidesc

import (
	"errors"
	"fmt"
	"net/url"
	"path"
	"strconv"
	"strings"
)

var errCircle = errors.New("its references go round in a circle: make one of them name a definition")

// follow gives what n refers to, or n if it is no reference.
func (s *sampler) follow(n *node) (*node, error) {
	for range maxParts {
		if !n.get("$ref").is(text) {
			return n, nil
		}
		var err error
		if n, err = s.resolveRef(n.get("$ref")); err != nil {
			return nil, err
		}
	}
	return nil, errCircle
}

// resolveRef gives what the value of a $ref names.
func (s *sampler) resolveRef(ref *node) (*node, error) {
	if !s.spend(1 + len(ref.text)/bytesPerStep) {
		return nil, errTooLarge
	}
	if s.resolving >= maxParts {
		return nil, errCircle
	}
	s.resolving++
	defer func() { s.resolving-- }()

	address, pointer, _ := strings.Cut(strings.TrimSpace(ref.text), "#")
	in := s.files.named(ref.file, address)
	if in.err != nil {
		return nil, fmt.Errorf("$ref %q cannot be read: %w", shownRef(ref.text), in.err)
	}
	n := in.root
	for step := range strings.SplitSeq(strings.TrimPrefix(unescaped(url.PathUnescape, pointer), "/"), "/") {
		if step == "" {
			continue
		}
		// A pointer may lead through a part that is kept in another file.
		if n.child(step) == nil {
			var err error
			if n, err = s.follow(n); err != nil {
				return nil, err
			}
		}
		n = n.child(step)
	}
	if n == nil {
		return nil, fmt.Errorf("$ref %q names nothing: define it, or correct the name", shownRef(ref.text))
	}
	return n, nil
}

// child takes one step of a JSON pointer.
func (n *node) child(step string) *node {
	if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(n.elements()) {
		return n.items[i]
	}
	return n.get(strings.ReplaceAll(strings.ReplaceAll(step, "~1", "/"), "~0", "~"))
}

// shownRef leaves out the parts of an address that may hold a credential.
func shownRef(ref string) string {
	address, _ := withoutQuery(ref)
	if hasScheme.MatchString(address) || strings.HasPrefix(address, "//") {
		if origin, rest := splitBase(address); origin != "" || strings.Contains(address, "@") {
			address = origin + rest
		}
	}
	if _, pointer, found := strings.Cut(ref, "#"); found {
		address += "#" + pointer
	}
	return printable(address)
}

// definitionName gives the name of what a reference names: its pointer's last step, or its file without the extension.
func definitionName(ref string) string {
	name := ref[strings.LastIndexByte(ref, '/')+1:]
	if extension := path.Ext(name); !strings.Contains(ref, "#") && (extension == ".json" || extension == ".yaml" || extension == ".yml") {
		return strings.TrimSuffix(name, extension)
	}
	return name
}
