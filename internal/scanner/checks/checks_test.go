package checks_test

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"assay/internal/scanmodel/catalog"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanner/check/checktest"
	"assay/internal/scanner/checks"
)

func TestEveryCheckHasCompleteAdvice(t *testing.T) {
	for _, c := range checks.All() {
		t.Run(c.ID, func(t *testing.T) { checktest.CompleteAdvice(t, c) })
	}
}

func TestUnknownNamesAreRefused(t *testing.T) {
	if checks.All().ByID("astrology").Describe(&outcome.Finding{}, "") == nil {
		t.Error("an unknown check was described")
	}
	if checks.All().ByID("csp").Describe(&outcome.Finding{}, "astrology") == nil {
		t.Error("an unknown variant was described")
	}
}

func TestTheCatalogNamesEveryCheck(t *testing.T) {
	named := catalog.All()
	for _, c := range checks.All() {
		i := slices.IndexFunc(named, func(e catalog.Entry) bool { return e.Check == c.ID && e.Class == c.Class })
		if i < 0 {
			t.Errorf("scanmodel/catalog lacks the check %s of class %s, so it cannot be chosen", c.ID, c.Class)
			continue
		}
		named = slices.Delete(named, i, i+1)
	}
	if len(named) > 0 {
		t.Errorf("scanmodel/catalog names checks that All does not list: %v", named)
	}
}

// A file of advice stands for a check, so one that is in no list was forgotten there.
func TestEveryCheckIsListedOnce(t *testing.T) {
	var listed, written, kinds []string
	for _, c := range checks.All() {
		listed = append(listed, c.ID)
		for _, kind := range c.Kinds {
			name := fmt.Sprint(kind.Name, " ", kind.Version)
			if slices.Contains(kinds, name) {
				t.Errorf("two checks have the kind of proof %s", name)
			}
			kinds = append(kinds, name)
		}
	}
	err := fs.WalkDir(os.DirFS("."), ".", func(name string, _ fs.DirEntry, err error) error {
		if path.Base(path.Dir(name)) == "advice" {
			id := strings.TrimSuffix(path.Base(name), ".yaml")
			if written = append(written, id); !slices.Contains(listed, id) {
				t.Errorf("%s is the advice of a check that All does not list", name)
			}
		}
		return err
	})
	if err != nil || len(listed) != len(written) {
		t.Errorf("%d checks are listed and %d have advice: %v", len(listed), len(written), err)
	}
}
