package scanfile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"assay/internal/platform/textfile"
	"assay/internal/scanmodel/spec"
)

// Literal gives what a file must hold for Read to give text, whatever ${NAME} is in it.
func Literal(text string) string { return reference.ReplaceAllString(text, "$$$0") }

// browserLogin is the part of a spec.Authentication that a recording has.
type browserLogin struct {
	Type         spec.AuthType `yaml:"type"`
	LoginURL     string        `yaml:"login_url,omitempty"`
	LoginOrigins []string      `yaml:"login_origins,omitempty"`
	Username     string        `yaml:"username,omitempty"`
	Password     string        `yaml:"password"`
	TOTPSecret   string        `yaml:"totp_secret,omitempty"`
	Steps        []browserStep `yaml:"steps"`
}

type browserStep struct {
	Action     spec.StepAction `yaml:"action"`
	Selector   string          `yaml:"selector"`
	Text       string          `yaml:"text,omitempty"`
	Credential spec.Credential `yaml:"credential,omitempty"`
	Value      string          `yaml:"value,omitempty"`
	Secret     bool            `yaml:"secret,omitempty"`
	Optional   bool            `yaml:"optional,omitempty"`
}

// WithLogin gives the text of the file at base, or of an empty one if that is "", with auth as its browser
// login and, unless that is "", another target. Values are written as given, and the rest,
// with a login_url that the file has, keeps its ${NAME}s and comments.
func WithLogin(base, target string, auth spec.Authentication) ([]byte, error) {
	document := yaml.Node{Kind: yaml.DocumentNode, Content: []*yaml.Node{{Kind: yaml.MappingNode}}}
	if base != "" {
		text, readErr := textfile.Read(base)
		parsed, parseErr := parse(text)
		if err := cmp.Or(readErr, parseErr); err != nil {
			return nil, fmt.Errorf("%s: %w", base, err)
		}
		if len(parsed.Content) > 0 && parsed.Content[0].Kind == yaml.MappingNode {
			document = parsed
		}
	}
	login := browserLogin{auth.Type, auth.LoginURL, auth.LoginOrigins, auth.Username, auth.Password, auth.TOTPSecret, nil}
	if written := member(member(document.Content[0], "authentication"), "login_url"); login.LoginURL != "" && written.Kind == yaml.ScalarNode {
		login.LoginURL = written.Value
	}
	for _, step := range auth.Steps {
		login.Steps = append(login.Steps, browserStep(step))
	}
	var encoded yaml.Node
	if err := encoded.Encode(login); err != nil {
		return nil, err
	}
	if target != "" {
		setMember(document.Content[0], "target", &yaml.Node{Kind: yaml.ScalarNode, Value: target})
	}
	setMember(document.Content[0], "authentication", &encoded)
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	if err := errors.Join(encoder.Encode(&document), encoder.Close()); err != nil {
		return nil, err
	}
	if _, err := parse(text.String()); err != nil {
		return nil, fmt.Errorf("%s refers to an anchor in the login that is replaced: %w", base, err)
	}
	return text.Bytes(), nil
}

// member gives the value of a mapping's member, or an empty node.
func member(mapping *yaml.Node, name string) *yaml.Node {
	for pair := range slices.Chunk(mapping.Content, 2) {
		if mapping.Kind == yaml.MappingNode && strings.EqualFold(strings.TrimSpace(pair[0].Value), name) {
			return pair[1]
		}
	}
	return &yaml.Node{}
}

func setMember(mapping *yaml.Node, name string, value *yaml.Node) {
	if at := slices.Index(mapping.Content, member(mapping, name)); at >= 0 {
		mapping.Content[at] = value
		return
	}
	mapping.Content = append(mapping.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: name}, value)
}
