package pdf

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"assay/internal/domain/report/document"
)

func bodyOf(doc document.Document) []drawing { return newTheme(document.HouseColor).body(doc.Sections) }

func linesOf(pages ...drawing) []string {
	var all []string
	for _, page := range pages {
		for _, t := range page.texts {
			all = append(all, t.value)
		}
	}
	return all
}

func extent(t text) rect { return rect{t.x, t.y, t.style.width(t.value), t.style.leading} }

func (r rect) holds(o rect) bool {
	const give = 2 * slack
	return o.x > r.x-give && o.y > r.y-give && o.x+o.w < r.x+r.w+give && o.y+o.h < r.y+r.h+give
}

func (r rect) meets(o rect) bool {
	const give = 0.5
	return o.x+give < r.x+r.w && r.x+give < o.x+o.w && o.y+give < r.y+r.h && r.y+give < o.y+o.h
}

// filler pushes what follows it down by n lines.
func filler(n int) document.Block {
	return document.Block{Paragraph: strings.Repeat("filler\n", n) + "filler"}
}

func samples() map[string]document.Document {
	crowded := fullReport(0)
	crowded.Cover = slices.Repeat([]document.Fact{fact(paragraph, paragraph)}, 20)
	docs := map[string]document.Document{
		"full": fullReport(6), "nothing": {}, "crowded cover": crowded,
		"zeros": {Sections: []document.Section{summary(0, 1)}},
		"hollow blocks": withBlocks(document.Block{}, document.Block{Table: &document.Table{}}, document.Block{List: &document.List{}},
			document.Block{Bars: &document.Bars{}}, document.Block{Trend: &document.Trend{}}, document.Block{Heading: "Last"}),
	}
	for name, text := range hostileTexts {
		docs[name] = reportSaying(text)
	}
	return docs
}

func TestTextKeepsWithinTheMarginsAndClearOfOtherText(t *testing.T) {
	for name, doc := range samples() {
		t.Run(name, func(t *testing.T) {
			within := func(area rect, pages []drawing) {
				for n, page := range pages {
					for i, line := range page.texts {
						if !area.holds(extent(line)) {
							t.Fatalf("page %d: %q is at %v, outside %v", n+1, line.value, extent(line), area)
						}
						for _, other := range page.texts[:i] {
							if line.y < other.y+other.style.leading && other.y < line.y+line.style.leading && extent(line).meets(extent(other)) {
								t.Fatalf("page %d: %q is over %q", n+1, line.value, other.value)
							}
						}
					}
				}
			}
			within(rect{left, top, bodyWidth, bodyHeight}, bodyOf(doc))
			within(rect{left, 24, bodyWidth, pageHeight - 48}, layOut(doc, must(mountLogo(doc.Brand.Logo))))
		})
	}
}

func TestLongTextsLoseNothing(t *testing.T) {
	var long strings.Builder
	for i := range 1500 {
		fmt.Fprintf(&long, "%d%s", i, []string{"/", "W", "語", "я", "&"}[i/100%5])
	}
	want := long.String()
	for name, block := range map[string]document.Block{
		"paragraph": {Paragraph: want},
		"heading":   {Heading: want},
		"note":      {Note: &document.Note{Text: want}},
		"code":      {Code: &document.Code{Text: want}},
		"fact":      {Facts: []document.Fact{{Value: document.Span{Text: want, Mono: true}}}},
		"figure":    {Figures: []document.Fact{fact("", want)}},
		"cell":      {Table: &document.Table{Columns: make([]document.Column, 3), Rows: [][]document.Span{{{}, plain(want), {}}}}},
	} {
		pages := bodyOf(withBlocks(block))
		if got := strings.Join(linesOf(pages...), ""); got != "Chapter"+want || len(pages) < 2 {
			t.Errorf("%s: %d pages hold %d bytes, want several that hold %d", name, len(pages), len(got), len("Chapter"+want))
		}
	}
}

func TestTablesRepeatTheirHeaderAndSplitOnlyRowsTallerThanAPage(t *testing.T) {
	table := &document.Table{Columns: []document.Column{{Title: "Header"}}}
	for i := range 30 {
		table.Rows = append(table.Rows, []document.Span{plain(strings.Repeat(fmt.Sprintf("row %d\n", i), 9))})
	}
	table.Rows = append(table.Rows, []document.Span{plain(strings.Repeat("tall\n", 120))})

	pagesWith := map[string]int{}
	pages := bodyOf(withBlocks(document.Block{Table: table}))
	for n, page := range pages {
		got := linesOf(page)
		if n > 0 && got[0] != "Header" {
			t.Errorf("page %d begins with %q", n+1, got[0])
		}
		for _, line := range slices.Compact(got) {
			pagesWith[line]++
		}
	}
	for i := range 30 {
		if n := pagesWith[fmt.Sprintf("row %d", i)]; n != 1 {
			t.Errorf("row %d is on %d pages", i, n)
		}
	}
	if pagesWith["tall"] < 3 {
		t.Errorf("the tall row is on %d pages, want 3 or more", pagesWith["tall"])
	}
}

func TestNoPageEndsInATitle(t *testing.T) {
	table := document.Block{Table: &document.Table{Columns: []document.Column{{Title: "Title"}},
		Rows: [][]document.Span{{plain(strings.Repeat("cell\n", 90))}}}}
	for n := range 50 {
		doc := withBlocks(filler(n), document.Block{Heading: "Title"}, table,
			document.Block{Code: &document.Code{Caption: "Title", Text: "code"}})
		doc.Sections[0].Parts = []document.Section{{ID: "part", Title: "Title", Blocks: []document.Block{filler(n)}}}
		doc.Sections = append(doc.Sections, document.Section{ID: "next", Title: "Title", Blocks: []document.Block{filler(3)}})
		for i, page := range bodyOf(doc) {
			if got := linesOf(page); got[len(got)-1] == "Title" {
				t.Fatalf("after %d lines, page %d ends in a title", n, i+1)
			}
		}
	}
}

func TestAChapterOpensAPageOnlyWhenLittleIsLeft(t *testing.T) {
	for lines, want := range map[int]int{10: 1, 36: 2} {
		doc := withBlocks(filler(lines))
		doc.Sections = append(doc.Sections, document.Section{ID: "next", Title: "Next", Blocks: []document.Block{filler(0)}})
		if got := pageNumbers(bodyOf(doc), 1)["next"]; got != want {
			t.Errorf("after %d lines the chapter is on page %d, want %d", lines, got, want)
		}
	}
}

func withParts(count int) document.Document {
	doc := withBlocks()
	for i := range count {
		doc.Sections[0].Parts = append(doc.Sections[0].Parts, document.Section{
			ID: fmt.Sprintf("part_%d", i), Title: fmt.Sprintf("Part %d", i), Badge: severities[0], Blocks: []document.Block{filler(i % 9)},
		})
	}
	return doc
}

func TestContentsAndFootersGiveTruePageNumbers(t *testing.T) {
	const parts = 90
	pages := layOut(withParts(parts), nil)
	listed, printed := map[string]string{}, map[string]string{}
	for n, page := range pages {
		for i, line := range page.texts {
			switch line.style {
			case partStyle:
				printed[line.value] = strconv.Itoa(n + 1)
			case listedPartStyle:
				if strings.HasPrefix(line.value, "Part") {
					const pastLeader = 2
					listed[line.value] = page.texts[i+pastLeader].value
				}
			}
		}
		if footer := fmt.Sprintf("Page %d of %d", n+1, len(pages)); n > 0 && !slices.Contains(linesOf(page), footer) {
			t.Errorf("no %q", footer)
		}
	}
	if len(listed) != parts {
		t.Fatalf("%d parts are listed, want %d", len(listed), parts)
	}
	for title, number := range listed {
		if printed[title] != number {
			t.Errorf("%s is listed on page %s, and is on %s", title, number, printed[title])
		}
	}
}

func TestContentsListOnlyChaptersWhenPartsAreMany(t *testing.T) {
	got := linesOf(layOut(withParts(document.MostListedParts+1), nil)[1])
	if !slices.Contains(got, "Chapter") || slices.Contains(got, "Part 0") {
		t.Errorf("contents = %q", got)
	}
}

func TestCodeKeepsItsSpacingAndHighlightsItsMarkAcrossLines(t *testing.T) {
	mark := strings.Repeat("m", 150)
	page := bodyOf(withBlocks(document.Block{Code: &document.Code{Text: "  a\tb  c\r\n\t🔥" + mark + "z", Mark: mark}}))[0]
	if got := linesOf(page)[1]; got != "  a b  c" {
		t.Errorf("first line = %q", got)
	}
	var highlighted strings.Builder
	for _, line := range page.texts {
		for i, r := range line.value {
			letter := rect{line.x + line.style.width(line.value[:i]), line.y, line.style.advance(r), line.style.leading}
			if slices.ContainsFunc(page.boxes, func(b box) bool { return b.color == document.Highlight && b.meets(letter) }) {
				highlighted.WriteRune(r)
			}
		}
	}
	if highlighted.String() != mark {
		t.Errorf("highlighted %q", highlighted.String())
	}
}
