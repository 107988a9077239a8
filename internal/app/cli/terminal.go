package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"

	"golang.org/x/term"

	"assay/internal/platform/lists"
)

// inert keeps text from a target or a user on one line and from steering the terminal.
func inert(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\t' || r == '\r':
			return ' '
		case steers(r):
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

func steers(r rune) bool { return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) }

// inertLines is inert for text whose line breaks matter.
func inertLines(text string) string {
	return strings.Join(lists.Map(strings.Split(text, "\n"), inert), "\n")
}

// terminalWidth is 0 when w is not a terminal.
func (e Env) terminalWidth(w io.Writer) int {
	file, ok := w.(*os.File)
	if !ok || e.getenv("TERM") == "dumb" {
		return 0
	}
	width, _, err := term.GetSize(int(file.Fd()))
	if err != nil {
		return 0
	}
	return width
}

// printer writes for people. Everything that passes through it is made inert.
type printer struct {
	w      io.Writer
	colour bool
}

func (e Env) printer(w io.Writer) printer {
	return printer{w: w, colour: e.terminalWidth(w) > 0 && e.getenv("NO_COLOR") == ""}
}

// styled is text in an ANSI style, where the output has colour.
type styled struct{ style, text string }

func bold(text string) styled { return styled{"1", text} }

func (p printer) line(format string, args ...any) {
	for i, arg := range args {
		switch arg := arg.(type) {
		case int, float64:
		case styled:
			if args[i] = inert(arg.text); p.colour {
				args[i] = "\x1b[" + arg.style + "m" + inert(arg.text) + "\x1b[0m"
			}
		default:
			args[i] = inert(fmt.Sprint(arg))
		}
	}
	fmt.Fprintf(p.w, format+"\n", args...)
}

// block writes lines as they are, indented.
func (p printer) block(indent, text string) {
	for line := range strings.Lines(text) {
		p.line("%s", strings.TrimRight(indent+line, " \r\n"))
	}
}

// prose writes a paragraph wrapped for reading, with first before its first line.
func (p printer) prose(first, text string) {
	const width = 100
	line, empty := first, true
	for word := range strings.FieldsSeq(text) {
		if !empty && len(line)+len(word) >= width {
			p.line("%s", line)
			line, empty = strings.Repeat(" ", len(first)), true
		}
		if !empty {
			line += " "
		}
		line, empty = line+word, false
	}
	p.line("%s", line)
}

func (p printer) table(rows [][]string) {
	var aligned strings.Builder
	columns := tabwriter.NewWriter(&aligned, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for _, cell := range row {
			fmt.Fprint(columns, inert(cell), "\t")
		}
		fmt.Fprintln(columns)
	}
	_ = columns.Flush() // into memory
	p.block("", aligned.String())
}

// facts is a table of labels and values, without the rows whose value is empty.
func (p printer) facts(rows [][]string) {
	p.table(lists.Filter(rows, func(row []string) bool { return row[1] != "" }))
}

func (p printer) heading(title string) { p.line("\n%s", bold(title)) }

// note is prose that is left out when there is no text.
func (p printer) note(first, text string) {
	if text != "" {
		p.prose(first, text)
	}
}

// writeJSON also escapes the characters that JSON permits and a terminal obeys.
func writeJSON(w io.Writer, value any) error {
	var encoded, escaped strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	for _, r := range encoded.String() {
		if r != '\n' && steers(r) {
			fmt.Fprintf(&escaped, `\u%04x`, r)
		} else {
			escaped.WriteRune(r)
		}
	}
	_, err := io.WriteString(w, escaped.String())
	return err
}

func moment(t time.Time) string { return t.Local().Format("2006-01-02 15:04 MST") }

// momentOr gives absent for nil.
func momentOr(t *time.Time, absent string) string {
	if t == nil {
		return absent
	}
	return moment(*t)
}

// either words a truth.
func either(truth bool, yes, no string) string {
	if truth {
		return yes
	}
	return no
}
