package pdf

import (
	"bytes"
	"compress/zlib"
	"errors"
	"image/color"
	"io"
	"runtime"
	"strings"
	"sync"
	"testing"
	"unicode/utf16"

	"assay/internal/domain/report/document"
)

func rendered(t *testing.T, doc document.Document) string {
	t.Helper()
	var out strings.Builder
	if err := Render(&out, doc); err != nil {
		t.Error(err)
	}
	return out.String()
}

// literal is text as it stands in a PDF's string.
func literal(text string) string {
	var wide []byte
	for _, code := range utf16.Encode([]rune(text)) {
		wide = append(wide, byte(code>>8), byte(code))
	}
	return strings.NewReplacer(`\`, `\\`, "(", `\(`, ")", `\)`).Replace(string(wide))
}

func inflatedStreams(file string) string {
	var all bytes.Buffer
	for _, stream := range strings.Split(file, "\nstream\n")[1:] {
		if r, err := zlib.NewReader(strings.NewReader(stream)); err == nil {
			all.Write(must(io.ReadAll(r)))
		}
	}
	return all.String()
}

func TestEverySampleRenders(t *testing.T) {
	for name, doc := range samples() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if file := rendered(t, doc); !strings.HasPrefix(file, "%PDF-") || !strings.HasSuffix(file, "%%EOF\n") {
				t.Error("not a whole PDF")
			}
		})
	}
}

func TestSyntaxInTextStaysText(t *testing.T) {
	const text = `Я {nb} a) \ (b`
	doc := withBlocks(document.Block{Paragraph: text}, document.Block{List: &document.List{Items: []document.Span{
		{Text: "out", Link: "https://example.com/a)(\\ é"}, {Text: "in", Link: "#only"},
		{Text: "script", Link: "javascript:alert(1)"}, {Text: "nowhere", Link: "#missing"},
	}}})
	doc.Title, doc.Brand.Company, doc.Sections[0].Title = text+"1", text+"2", text+"3"
	file := rendered(t, doc)

	for _, want := range []string{
		"/Title (\xfe\xff" + literal(text+"1") + ")",
		"/Author (\xfe\xff" + literal(text+"2") + ")",
		"<</Title (\xfe\xff" + literal(text+"3") + ")",
		`/URI (https://example.com/a\)\(%5C%20%C3%A9)`,
	} {
		if !strings.Contains(file, want) {
			t.Errorf("the file lacks %q", want)
		}
	}
	if !strings.Contains(inflatedStreams(file), "("+literal(text)+") Tj") {
		t.Error("the paragraph was changed")
	}
	// Page three is object seven. The contents, the list and the outline each lead there.
	if links, inward := strings.Count(file, "/Subtype /Link"), strings.Count(file, "/Dest [7 0 R"); links != 3 || inward != 3 {
		t.Errorf("%d links and %d destinations, want 3 of each", links, inward)
	}
}

func TestTheFallbackFontIsEmbeddedOnlyWhenNeeded(t *testing.T) {
	for text, want := range map[string]bool{"Привет 🔥": false, "日本語": true} {
		if got := strings.Contains(rendered(t, withBlocks(document.Block{Paragraph: text})), "droidsansfallback"); got != want {
			t.Errorf("%s: embedded = %t", text, got)
		}
	}
}

func TestConcurrentRendersAgree(t *testing.T) {
	doc := withBlocks(document.Block{Paragraph: "Ångström Привет 日本語"})
	doc.Created = fullReport(0).Created
	want := rendered(t, doc)
	var group sync.WaitGroup
	for range 2 {
		group.Go(func() {
			if rendered(t, doc) != want {
				t.Error("the files differ")
			}
		})
	}
	group.Wait()
}

func TestALogoIsMountedWhereItShows(t *testing.T) {
	for ink, want := range map[color.Color]document.Color{color.White: document.Ink, color.Black: document.White} {
		mounted := must(mountLogo(ring(80, 20, ink)))
		if mounted.ground != want {
			t.Errorf("a logo in %v is on %v", ink, mounted.ground)
		}
		if shown := layOut(document.Document{}, mounted)[0].pictures[0]; shown.w != 4*shown.h {
			t.Errorf("a logo of 80 by 20 is drawn %v by %v", shown.w, shown.h)
		}
	}
	if err := Render(io.Discard, document.Document{Brand: document.Brand{Logo: &document.Image{PNG: []byte("text")}}}); err == nil {
		t.Error("a logo that is no PNG was accepted")
	}
}

func TestAFailedWriteIsReported(t *testing.T) {
	r, w := io.Pipe()
	r.CloseWithError(io.ErrShortWrite)
	if err := Render(w, document.Document{}); !errors.Is(err, io.ErrShortWrite) {
		t.Errorf("err = %v", err)
	}
}

func BenchmarkRender100Findings(b *testing.B)  { benchmarkRender(b, 100) }
func BenchmarkRender2000Findings(b *testing.B) { benchmarkRender(b, 2000) }

// benchmarkRender reports as its peak all that the process has ever taken from the system, the document included.
func benchmarkRender(b *testing.B, findings int) {
	doc := fullReport(findings)
	doc.Subject += "/検索"
	for b.Loop() {
		if err := Render(io.Discard, doc); err != nil {
			b.Fatal(err)
		}
	}
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	b.ReportMetric(float64(memory.Sys)/(1<<20), "peak-MB")
}
