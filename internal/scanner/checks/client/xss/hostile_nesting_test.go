package xss

import (
	"runtime/debug"
	"strings"
	"testing"
)

func TestADeepScriptCannotOverflowTheStack(t *testing.T) {
	defer debug.SetMaxStack(debug.SetMaxStack(16 << 20))
	for name, c := range map[string]struct {
		script string
		runs   bool
	}{
		"patterns": {"assay123(); var " + strings.Repeat("[", 1_900_000), false},
		// The spaces buy the parser's patience, which goes by length.
		"members": {strings.Repeat(" ", 1<<20) + strings.Repeat("(", 100) + "a" + strings.Repeat(strings.Repeat(".b", 500)+")", 100) +
			"; assay123()", true},
	} {
		if got := placeOfCall("<script>"+c.script+"</script>", "assay123") != ""; got != c.runs {
			t.Errorf("%s: runs is %t", name, got)
		}
	}
}
