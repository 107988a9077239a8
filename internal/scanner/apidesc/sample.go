package apidesc

import (
	"errors"
	"fmt"
	"slices"
)

const (
	maxOperationSteps = 20_000
	maxDocumentSteps  = 10_000_000
	bytesPerStep      = 32
	// An example is searched for credentials at each use, which is slow. A document has the steps to search over MaxRequests bytes.
	searchedPerStep = 2
	// Optional properties are left out below optionalDepth, and once half the steps are spent.
	optionalDepth  = 4
	maxSampleDepth = 32
	maxOmissions   = 3
)

var (
	errTooLarge  = errors.New("its request would be too large to build: give it a small example")
	errRecursive = errors.New("its schema requires itself without end: make one property optional, or give an example")
)

// sampler makes up values that fit schemas, within a budget.
type sampler struct {
	root   *node
	files  files
	marker string
	// resolving counts the references that are being resolved, one within another.
	resolving int
	// steps is what the present operation may still spend, and stepsLeft what the document may.
	steps, stepsLeft int
	// building holds the schemas of the objects and arrays under construction.
	building []*node
	// writes is set while the values are those of a body, which the target may store.
	writes bool
	// omissions names the optional parts of the present operation that could not be read.
	omissions []string
	// secrets are the values that the document was seen to use as credentials.
	secrets map[string]bool
}

func (s *sampler) beginOperation() {
	s.steps, s.writes, s.omissions = min(maxOperationSteps, s.stepsLeft), false, nil
}

func (s *sampler) spend(steps int) bool {
	s.steps, s.stepsLeft = s.steps-steps, s.stepsLeft-steps
	return !s.exhausted()
}

func (s *sampler) exhausted() bool { return s.steps < 0 }

func (s *sampler) omit(name string, cause error) {
	omission := fmt.Sprintf("imported without %q, since %v", printable(name), cause)
	if !errors.Is(cause, errRecursive) && len(s.omissions) < maxOmissions && !slices.Contains(s.omissions, omission) {
		s.omissions = append(s.omissions, omission)
	}
}

// valueSpec is a place for a value: its name, its schemas, and an example if the document gives one.
type valueSpec struct {
	name    string
	schemas []*node
	example *node
	depth   int
}

// sample gives a new value for a slot. It follows an example as far as that is safe to send.
func (s *sampler) sample(at valueSpec) (*node, error) {
	if !s.spend(1+len(at.name)/bytesPerStep) || at.depth > maxSampleDepth {
		return nil, errTooLarge
	}
	flat, err := s.flatten(at.schemas...)
	if err != nil && (at.example == nil || s.exhausted()) {
		return nil, err
	}
	if at.example == nil {
		at.example, _ = s.follow(flat.example()) // Without an example, the schema serves.
	}
	if given := at.example.String(); len(given) <= maxRequest {
		if s.stepsLeft -= len(given) / searchedPerStep; !s.spend(len(given) / bytesPerStep) {
			return nil, errTooLarge
		}
	}
	var value *node
	switch typeName := flat.typeName(); {
	case at.example.is(object) || at.example == nil && typeName == "object":
		value, err = s.sampleComposite(at, flat, s.sampleObject)
	case at.example.is(list) || typeName == "array":
		value, err = s.sampleComposite(at, flat, s.sampleList)
	default:
		value, err = s.sampleScalar(at, flat), nil
	}
	if err != nil {
		return nil, err
	}
	if value.xml = flat.get("xml"); !s.spend(len(value.text) / bytesPerStep) {
		return nil, errTooLarge
	}
	return value, nil
}

func (flat schema) example() *node {
	choice := flat.get("enum").first()
	if choice.is(null) {
		choice = flat.get("enum").items[len(flat.get("enum").items)-1]
	}
	for _, n := range []*node{flat.get("const"), flat.get("example"), flat.get("examples").first(),
		flat.get("x-example"), flat.get("default")} {
		// An empty value leaves a probe nothing to build on, and "string" is a generator's filler.
		if n != nil && (n.text != "" && n.text != "string" || len(n.items)+len(n.members) > 0) {
			return n
		}
	}
	return choice
}
