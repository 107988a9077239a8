package check

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// MustDecode reads an embedded YAML file, such as a check's signatures. It panics if the file is malformed.
func MustDecode[T any](content []byte) (value T) {
	if err := decode(content, &value); err != nil {
		panic(err)
	}
	return value
}

func decode(content []byte, into any) error {
	decoder := yaml.NewDecoder(bytes.NewReader(content))
	decoder.KnownFields(true)
	return decoder.Decode(into)
}

// MustCompileAny reads an embedded file with one regular expression on each line, and gives one that matches
// any of them, with flags such as (?i). A line that begins with # is a comment.
func MustCompileAny(flags, file string) *regexp.Regexp {
	lines := slices.DeleteFunc(strings.Split(file, "\n"), func(line string) bool { return line == "" || line[0] == '#' })
	return regexp.MustCompile(flags + strings.Join(lines, "|"))
}

// Payload is a named probe. Its name is a claim's Technique, and the check fills in the capitals of its pattern.
type Payload struct{ Name, Pattern string }

// Payloads are in the order in which they are tried.
type Payloads []Payload

// Find gives the payload with this name.
func (all Payloads) Find(name string) (Payload, bool) {
	return Find(all, func(p Payload) bool { return p.Name == name })
}

// Names lists the payloads' names.
func (all Payloads) Names() []string {
	names := make([]string, len(all))
	for i, p := range all {
		names[i] = p.Name
	}
	return names
}
