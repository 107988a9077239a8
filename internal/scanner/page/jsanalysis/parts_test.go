package jsanalysis

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"assay/internal/devtools/slow"
)

func TestABundleThatIsTooLargeForOneTreeIsReadInParts(t *testing.T) {
	slow.Test(t)
	const modules = 12
	filler := strings.Repeat(";", maxTreeBytes/tokenBytes/8)
	source := "(self.chunks=self.chunks||[]).push([[1],{"
	for i := range modules {
		source += fmt.Sprintf(`%[1]d:function(){const base="/api/m%[1]d";%[2]sfetch(base+"/items",{method:"POST"})},`, i, filler)
	}
	read := Read(source+"}]);\n//# sourceMappingURL=app.js.map", "marker")
	for i := range modules {
		want := fmt.Sprintf("POST /api/m%d/items", i)
		if !slices.ContainsFunc(read.Calls, func(c Call) bool { return c.Method+" "+c.URL == want }) {
			t.Errorf("module %d is missing from %+v", i, read.Calls)
		}
	}
	if !read.Partial || read.SourceMap != "app.js.map" {
		t.Errorf("partial: %v, with the map %q", read.Partial, read.SourceMap)
	}
}

func TestAShortScriptCannotBuildAHugeResult(t *testing.T) {
	source := `var a="<a href=/` + strings.Repeat("a", 30_000) + `";`
	for i := range 200 {
		source += fmt.Sprintf(`f(a+"%d>");`, i) + strings.Repeat("g();", 50)
	}
	if read := Read(source, "marker"); len(strings.Join(read.Markup, "")) > maxResultBytes || len(read.Markup) == 0 {
		t.Errorf("it gave %d strings", len(read.Markup))
	}
}
