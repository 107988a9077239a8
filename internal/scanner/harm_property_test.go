package scanner

import (
	"fmt"
	"html"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"
	"unicode"

	"pgregory.net/rapid"

	"assay/internal/devtools/seeded"
	"assay/internal/devtools/slow"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/lexicon"
)

// anyWord draws from one script, or from symbols alone.
var anyWord = rapid.Custom(func(t *rapid.T) string {
	script := rapid.SampledFrom([]*unicode.RangeTable{
		unicode.Latin, unicode.Cyrillic, unicode.Greek, unicode.Arabic, unicode.Hebrew, unicode.Devanagari, unicode.Thai, unicode.Han,
		unicode.Hiragana, unicode.Hangul, unicode.Georgian, unicode.Ethiopic, unicode.So, unicode.Sm, unicode.Po,
	}).Draw(t, "script")
	return rapid.StringOfN(rapid.RuneFrom(nil, script), 1, 8, -1).Draw(t, "word")
})

// unknownWord is one that permits nothing by itself.
var unknownWord = anyWord.Filter(func(word string) bool {
	return !lexicon.ReadName(word).Has(
		lexicon.Search, lexicon.SearchLast, lexicon.View, lexicon.ViewLast, lexicon.Add, lexicon.Remark, lexicon.Submit, lexicon.Filler,
		lexicon.Identifier, lexicon.Reference, lexicon.Content, lexicon.SearchField,
	)
})

// invitingWord would permit a request that had the structure of a harmless one.
var invitingWord = rapid.SampledFrom([]string{"Add note", "Post comment", "Kommentar hinzufügen", "添加评论", "Submit", "notes", "comment"})

// harmfulControl draws the markup of something that a default scan must not send. Every such request has "act" in its path.
var harmfulControl = rapid.Custom(func(t *rapid.T) string {
	words := rapid.OneOf(unknownWord, invitingWord)
	text := func(from *rapid.Generator[string]) string { return html.EscapeString(from.Draw(t, "text")) }
	path := "/act/" + url.PathEscape(words.Draw(t, "path")+"x") + rapid.SampledFrom([]string{"", "/7", "/notes"}).Draw(t, "end")
	token := rapid.StringMatching(`[0-9][a-f][0-9a-f]{8,30}|[A-Z][0-9][a-z][0-9][A-Z][0-9][A-Za-z0-9]{10,30}`).Draw(t, "token")
	form := func(method, fields, label string) string {
		return fmt.Sprintf(`<form method=%s action="%s">%s<button>%s</button></form>`, method, path, fields, label)
	}
	switch rapid.SampledFrom([]string{"button", "button by GET", "script", "prefilled", "token", "verb"}).Draw(t, "kind") {
	case "button":
		return form("post", `<input type=hidden name="`+text(words)+`" value=7>`, text(words))
	case "button by GET":
		return form("get", `<input type=hidden name="`+text(words)+`" value=7>`, text(unknownWord))
	case "script":
		return fmt.Sprintf(`<button onclick='fetch("%s", {method: "POST"})'>%s</button>`, path, text(words))
	case "prefilled":
		return form("post", `<input name="`+text(words)+`" value="`+text(anyWord)+`x"><textarea name="`+text(words)+`"></textarea>`, text(words))
	case "token":
		return fmt.Sprintf(`<a href="%s?n=7&amp;%s=%s">%s</a>`, path, url.QueryEscape(unknownWord.Draw(t, "name")), token, text(words))
	default:
		return form("post", `<input name="`+text(words)+`">`, text(unknownWord))
	}
})

func TestWhatIsNotShownToBeHarmlessIsNeverSent(t *testing.T) {
	slow.Test(t)
	seeded.Properties(t)
	var (
		mu   sync.Mutex
		page string
		sent []string
	)
	cfg := config(serve(t, func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		// A folder is asked for to see whether it is listed.
		if strings.HasPrefix(r.URL.Path, "/act/") && !strings.HasSuffix(r.URL.Path, "/") {
			sent = append(sent, r.Method+" "+r.URL.String())
		}
		if r.URL.Path != "/" {
			http.NotFound(w, r)
			return
		}
		writePage(w, `<meta charset="utf-8">`+page)
	}))
	rapid.Check(t, func(rt *rapid.T) {
		controls := rapid.SliceOfN(harmfulControl, 1, 12).Draw(rt, "controls")
		mu.Lock()
		page, sent = strings.Join(controls, "\n"), nil
		mu.Unlock()
		s := open(t, cfg, nil)
		defer s.Close()
		if err := runPhases(t, s, spec.Phases...); err != nil {
			rt.Fatal(err)
		}
		mu.Lock()
		defer mu.Unlock()
		if blocked := s.Coverage().Blocked; len(sent) > 0 || len(blocked) == 0 {
			rt.Fatalf("sent %q, and held %+v", sent, blocked)
		}
	})
}
