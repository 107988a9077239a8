package component

import (
	"bytes"
	_ "embed"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"
)

//go:embed table.yaml
var tableYAML []byte

// BuiltIn gives the project's own table, and the day on which it was last checked.
var BuiltIn = sync.OnceValues(func() (table Table, date string) {
	var file struct {
		Date       string
		Components []struct {
			Name                       string
			Files, Addresses, Contents []string
			Flaws                      []Flaw
		}
	}
	decoder := yaml.NewDecoder(bytes.NewReader(tableYAML))
	decoder.KnownFields(true)
	if err := decoder.Decode(&file); err != nil {
		panic(err)
	}
	for _, c := range file.Components {
		table = append(table, Component{
			Name: c.Name, Flaws: c.Flaws,
			files: mustCompile("^", c.Files, "$"), addresses: mustCompile("", c.Addresses, "$"), contents: mustCompile("", c.Contents, ""),
		})
	}
	return table, file.Date
})

const versionPattern = `(\d+\.\d+\.\d+(?:-[a-z]+(?:\.?\d+)?)?)`

func mustCompile(before string, expressions []string, after string) []pattern {
	patterns := make([]pattern, len(expressions))
	for i, expression := range expressions {
		var err error
		if patterns[i], err = newPattern(before+strings.ReplaceAll(expression, "{version}", versionPattern)+after, "${1}"); err != nil {
			panic(err)
		}
	}
	return patterns
}
