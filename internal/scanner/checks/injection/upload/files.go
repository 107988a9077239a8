package upload

import (
	_ "embed"
	"strings"

	"assay/internal/scanner/check"
	"assay/internal/scanner/endpoint"
)

//go:embed files.yaml
var filesYAML []byte

var files = check.MustDecode[struct {
	Pages, Scripts patterns
	Folders        []string
}](filesYAML)

// pattern is a file of files.yaml.
type pattern struct{ Name, Ending, Type, Content string }

type patterns []pattern

func (all patterns) names() []string {
	names := make([]string, len(all))
	for i, p := range all {
		names[i] = p.Name
	}
	return names
}

// file fills in the named pattern.
func (all patterns) file(name string, ordinary format, marks marks, product string) endpoint.File {
	p, _ := check.Find(all, func(p pattern) bool { return p.Name == name })
	fill := strings.NewReplacer("{word}", marks.word, "{product}", product,
		"{extension}", ordinary.extension, "{type}", ordinary.mediaType, "{format}", ordinary.content).Replace
	return endpoint.File{Name: marks.stem + "." + fill(p.Ending), MediaType: fill(p.Type), Content: fill(p.Content)}
}

// marks tell one file from all others. The stem begins its name, and the word stands only in its content, so that a list of names has none.
type marks struct{ stem, word string }

func freshMarks(env check.Env) marks { return marks{env.FreshMarker(), env.FreshMarker()} }
