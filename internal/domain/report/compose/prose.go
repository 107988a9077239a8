package compose

import (
	"embed"
	"strings"
	"text/template"

	"go.yaml.in/yaml/v3"

	"assay/internal/platform/english"
)

//go:embed data
var files embed.FS

var prose = template.Must(template.New("").Funcs(template.FuncMap{"count": english.Count, "join": english.List}).ParseFS(files,
	"data/prose.tmpl"))

// say gives a passage of data/prose.tmpl as one paragraph.
func say(name string, data any) string {
	var passage strings.Builder
	if err := prose.ExecuteTemplate(&passage, name, data); err != nil {
		panic(err)
	}
	return strings.Join(strings.Fields(passage.String()), " ")
}

func load[T any](name string) (value T) {
	content, err := files.ReadFile("data/" + name + ".yaml")
	if err == nil {
		err = yaml.Unmarshal(content, &value)
	}
	if err != nil {
		panic(err)
	}
	return value
}
