package jsanalysis

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"assay/internal/scanner/page/formtoken"
	"assay/internal/scanner/redact"
)

const (
	maxGlobals = 200
	// maxGlobalDepth is how many names lead to a constant, as three do in app.urls.save.
	maxGlobalDepth = 4
)

var plainName = regexp.MustCompile(`^[A-Za-z_$][\w$]*$`)

// Globals are the constants that a page's scripts share, by names such as
// "endpoint" and "settings.url". None has the name of a credential.
type Globals map[string]string

// readGlobals notes the constants that the script leaves to others, and the names that it expects of them.
func (r *analyser) readGlobals() {
	r.Undefined = slices.Sorted(maps.Keys(r.undefined))
	for _, name := range slices.Sorted(maps.Keys(r.globals)) {
		if definitions := r.variables[r.globals[name]]; len(definitions) == 1 {
			r.resetBudget()
			r.addGlobal("", field{name, definitions[0]})
		}
	}
}

func (r *analyser) addGlobal(prefix string, f field) {
	isCredential := redact.IsSecretName(f.name) && !formtoken.IsHeader(f.name)
	if isCredential || !plainName.MatchString(f.name) || len(r.Globals) >= maxGlobals || strings.Count(prefix, ".") >= maxGlobalDepth {
		return
	}
	if texts := r.texts(f.value); len(texts) == 1 && !strings.Contains(texts[0], Placeholder) {
		if r.Globals == nil {
			r.Globals = Globals{}
		}
		if len(texts[0]) <= maxAddress {
			r.Globals[prefix+f.name] = texts[0]
		}
		return
	}
	for _, member := range r.fields(f.value) {
		r.addGlobal(prefix+f.name+".", member)
	}
}

// noteUndefined remembers a global whose value was wanted, and is another script's to give.
func (e *evaluator) noteUndefined(v *js.Var) {
	if v.Decl == js.NoDecl && len(e.variables[v]) == 0 && len(e.undefined) < maxListed {
		e.undefined[string(v.Data)] = true
	}
}

// definitions writes a script that defines those of g that have one of the sorted names, or belong to an object that has.
func (g Globals) definitions(names []string) string {
	var script strings.Builder
	objects := map[string]bool{}
	for _, path := range slices.Sorted(maps.Keys(g)) {
		name, _, _ := strings.Cut(path, ".")
		if _, wanted := slices.BinarySearch(names, name); !wanted {
			continue
		}
		for i, c := range path {
			if c == '.' && !objects[path[:i]] {
				objects[path[:i]] = true
				script.WriteString(path[:i] + "={};")
			}
		}
		script.WriteString(path + "=" + jsonString(g[path]) + ";")
	}
	return script.String()
}
