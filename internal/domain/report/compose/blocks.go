package compose

import (
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"assay/internal/domain/finding"
	"assay/internal/domain/report/document"
	"assay/internal/domain/report/names"
	"assay/internal/domain/scan"
	"assay/internal/platform/english"
)

// Each function that gives blocks gives none for what is empty, so that a chapter can be a plain list of them.
type (
	blocks = []document.Block
	row    = []document.Span
)

func chapter(id, title string, content ...blocks) document.Section {
	return document.Section{ID: id, Title: title, Blocks: slices.Concat(content...)}
}

func when(condition bool, content ...blocks) blocks {
	if !condition {
		return nil
	}
	return slices.Concat(content...)
}

func textIf(condition bool, s string) string {
	if !condition {
		return ""
	}
	return s
}

func paragraph(text string) blocks { return when(text != "", blocks{{Paragraph: text}}) }

func headed(heading string, content ...blocks) blocks {
	all := slices.Concat(content...)
	return when(len(all) > 0, blocks{{Heading: heading}}, all)
}

func note(tone document.Tone, title, text string) blocks {
	return blocks{{Note: &document.Note{Tone: tone, Title: title, Text: text}}}
}

func code(caption, text, mark string) blocks {
	if !strings.Contains(text, mark) {
		mark = ""
	}
	return when(strings.TrimSpace(text) != "",
		blocks{{Code: &document.Code{Caption: caption, Text: strings.TrimRight(text, "\n"), Mark: mark}}})
}

func list(numbered bool, items ...document.Span) blocks {
	return when(len(items) > 0, blocks{{List: &document.List{Numbered: numbered, Items: items}}})
}

func facts(all ...document.Fact) blocks {
	return blocks{{Facts: slices.DeleteFunc(all, func(f document.Fact) bool { return f.Value.Text == "" })}}
}

func table(rows []row, columns ...document.Column) blocks {
	return when(len(rows) > 0, blocks{{Table: &document.Table{Columns: columns, Rows: rows}}})
}

func column(title string, weight int) document.Column {
	return document.Column{Title: title, Weight: weight}
}

func numbers(title string, weight int) document.Column {
	return document.Column{Title: title, Weight: weight, Numeric: true}
}

func text(s string) document.Span { return document.Span{Text: s} }

func mono(s string) document.Span { return document.Span{Text: s, Mono: true} }

func badge(s string, tone document.Tone) document.Span { return document.Span{Text: s, Tone: tone} }

func number(n int) document.Span { return text(strconv.Itoa(n)) }

func fact(label, value string) document.Fact { return document.Fact{Label: label, Value: text(value)} }

func labelled(label string, value document.Span) document.Fact {
	return document.Fact{Label: label, Value: value}
}

func day(t time.Time) string { return t.UTC().Format("2 January 2006") }

func moment(t time.Time) string { return t.UTC().Format("2006-01-02 15:04") }

// capitalised lets a reason that was written as a clause stand alone.
func capitalised(clause string) string {
	initial, size := utf8.DecodeRuneInString(clause)
	return textIf(size > 0, string(unicode.ToUpper(initial))+clause[size:])
}

// shortened keeps a title or an address to a few lines, where it stands in full elsewhere.
func shortened(s string) string { return english.Clip(s, 160) }

func severityOf(severity finding.Severity) document.Span {
	return badge(names.Of(string(severity)), document.Tone(severity))
}

func statusOf(d finding.Detail) document.Span {
	switch {
	case isOnlyMarkedFixed(d):
		return text("Marked as fixed")
	case d.Status == finding.Fixed:
		return badge("Fixed", document.Good)
	default:
		return text(names.Of(string(d.Status)))
	}
}

func outcomeOf(s scan.Scan) document.Span {
	switch {
	case s.Complete():
		return badge("Complete", document.Good)
	case s.Status == scan.Completed:
		return badge("Incomplete", document.Medium)
	default:
		return badge(names.Of(string(s.Status)), document.Neutral)
	}
}
