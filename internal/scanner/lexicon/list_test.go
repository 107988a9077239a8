package lexicon

import (
	"regexp"
	"slices"
	"testing"
)

func TestListFindsOnlyItsOwnConcept(t *testing.T) {
	deletion := MustList("requests", Delete)
	for text, want := range map[string][2]bool{
		"Move to Trash": {true, true}, "deleteUser": {true, false}, "LÖSCHEN": {true, true}, "model": {}, "pay": {}, "": {},
	} {
		if got := [2]bool{deletion.In(text), deletion.Is(text)}; got != want {
			t.Errorf("%q: In and Is are %v, want %v", text, got, want)
		}
	}
	if !slices.Contains(deletion.Entries(), "move to trash") {
		t.Errorf("entries: %q", deletion.Entries())
	}
	if got := regexp.MustCompile(deletion.Pattern()).FindString("delete"); got != "delete" {
		t.Errorf("the pattern matched %q, and not the longest entry", got)
	}
}

func TestMissingListPanics(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("no panic")
		}
	}()
	MustList("requests", "absent")
}
