package lexicon

import (
	"io/fs"
	"path"
	"regexp"
	"testing"
)

func TestEveryPatternIsDefinedOnceAndCompiles(t *testing.T) {
	definition := regexp.MustCompile(`(?m)^([^#\s]\S*)( = )?`)
	names, _ := fs.Glob(data, "data/*/en.patterns")
	for _, name := range names {
		text, _ := data.ReadFile(name)
		defined := map[string]bool{}
		for _, m := range definition.FindAllStringSubmatch(string(text), -1) {
			if m[2] == "" || defined[m[1]] {
				t.Fatalf("%s: %q is no definition, or a second one", name, m[1])
			}
			defined[m[1]] = true
			MustPattern(path.Base(path.Dir(name)), m[1])
		}
	}
}

func TestPatternTakesInOthersAndIgnoresCase(t *testing.T) {
	headline := MustPattern("errors", "outage_headline")
	for text, want := range map[string]bool{"Temporarily DOWN for maintenance": true, "be right back": true, "maintenance tips": false} {
		if headline.MatchString(text) != want {
			t.Errorf("%q: want %t", text, want)
		}
	}
}

func TestMissingPatternPanics(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("no panic")
		}
	}()
	MustPattern("errors", "absent")
}
