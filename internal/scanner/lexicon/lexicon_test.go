package lexicon

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"strconv"
	"testing"
)

func TestWordsAreFoundHoweverTheyAreWritten(t *testing.T) {
	for _, text := range []string{
		"Delete", "btnDelete", "delete_user", "deletecomment", "ＤＥＬＥＴＥ", "del\u00adete", "Löschen", "LOESCHEN", "Lo\u0308schen", "Kontolöschen",
		"УДАЛИТЬ", "删除该用户", "ユーザーを削除する", "삭제하기", "حَذْف", "والحذف", "🗑️", "Supprimer l’élément",
	} {
		if !ReadName(text).Has(Delete) {
			t.Errorf("%q reads as %q", text, ReadName(text))
		}
	}
	for _, text := range []string{"model", "deleted items", "Delaware", "form", "удалённо", ""} {
		if ReadName(text).Has(Delete) {
			t.Errorf("%q is taken for deleting", text)
		}
	}
}

func TestAnUnknownWordOrSignIsNeverSkipped(t *testing.T) {
	for text, want := range map[string]bool{
		"Add a note": true, "添加笔记": true, "メモを追加する": true, "+ Add note": true,
		"Add a zorch": false, "添加管理员": false, "Add note ☠": false, "+": false, "42": false, "": false,
	} {
		if got := ReadName(text).Is(Add, Content); got != want {
			t.Errorf("%q: %t", text, got)
		}
	}
	if ReadName(">>").Empty() || !ReadName(" ").Empty() {
		t.Error("signs alone must count as a word, and spaces as none")
	}
}

func TestTheDataAndTheCodeNameTheSameConcepts(t *testing.T) {
	inCode := map[Concept]bool{}
	sources, _ := filepath.Glob("*.go")
	for _, source := range sources {
		file, err := parser.ParseFile(token.NewFileSet(), source, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		ast.Inspect(file, func(node ast.Node) bool {
			if spec, ok := node.(*ast.ValueSpec); ok && len(spec.Values) == 1 {
				kind, _ := spec.Type.(*ast.Ident)
				if value, isText := spec.Values[0].(*ast.BasicLit); isText && kind != nil && kind.Name == "Concept" {
					name, _ := strconv.Unquote(value.Value)
					inCode[Concept(name)] = false
				}
			}
			return true
		})
	}
	ofRequests, _ := fs.Glob(data, "data/requests/*.txt")
	ofInstructions, _ := fs.Glob(data, "data/instructions/*.txt")
	for _, name := range append(ofRequests, ofInstructions...) {
		text, _ := data.ReadFile(name)
		for _, e := range parse(string(text)) {
			if _, known := inCode[e.concept]; !known {
				t.Fatalf("%s has the concept %q, which no code reads", name, e.concept)
			}
			inCode[e.concept] = true
		}
	}
	for concept, hasWords := range inCode {
		if !hasWords && concept != Unknown {
			t.Errorf("%s has no words", concept)
		}
	}
}

func TestEveryLanguageCanWarnSearchAndAdd(t *testing.T) {
	names, _ := fs.Glob(data, "data/requests/*.txt")
	if len(names) < 12 {
		t.Errorf("%d languages", len(names))
	}
	for _, name := range names {
		text, _ := data.ReadFile(name)
		has := map[Concept]bool{}
		for _, e := range parse(string(text)) {
			has[e.concept] = true
		}
		for _, concept := range []Concept{Delete, Reset, Pay, Mail, Act, LogOut, Search, Add, Content, Advance, Submit, Save, Conjunction} {
			if !has[concept] {
				t.Errorf("%s lacks %s", name, concept)
			}
		}
	}
}
