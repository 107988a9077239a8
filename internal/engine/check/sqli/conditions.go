package sqli

import (
	"strings"

	"assay/internal/engine/check"
	"assay/internal/engine/check/probing"
	"assay/internal/engine/spec"
)

// technique appends a condition to a value. In its suffix, TEST stands for the
// condition and WORD for the scan's marker. A suffix inside quotes ends with a
// LIKE that holds whether the statement goes on with ' or with %'.
type technique struct {
	name, suffix string
	// numeric techniques need a value that is a number.
	numeric bool
	// widens is set when the true condition can match rows that the value does not.
	widens bool
	// noRow techniques work although the value matches no row.
	noRow bool
	// rare techniques are left out of a quick scan.
	rare bool
}

var techniques = []technique{
	{name: "number", suffix: ` AND TEST`, numeric: true},
	{name: "string", suffix: `' AND TEST AND 'WORD' LIKE 'WORD`},
	{name: "pattern", suffix: `%' AND TEST AND 'WORD' LIKE 'WORD`, widens: true},
	{name: "double-quoted", suffix: `" AND TEST AND "WORD" LIKE "WORD`, rare: true},
	{name: "number-or", suffix: ` AND 1=0 OR TEST`, numeric: true, widens: true, noRow: true},
	{name: "string-or", suffix: `' AND 1=0 OR TEST AND 'WORD' LIKE 'WORD`, widens: true, noRow: true},
	{name: "double-quoted-or", suffix: `" AND 1=0 OR TEST AND "WORD" LIKE "WORD`, widens: true, noRow: true, rare: true},
}

// techniquesFor narrows with AND before it widens with OR, which is needed only
// when the value matches no row. If a made-up word gets the same reply as the
// value, that is so, and narrowing would show nothing.
func techniquesFor(s *check.Screening, mode spec.Mode) []string {
	reads := probing.OnlyReads(s.Claim.Template)
	noRow := reads && !s.ValueMatters
	var names []string
	for _, t := range techniques {
		switch {
		case t.widens && !reads:
		case t.numeric && !probing.IsNumber(s.Claim.Value()):
		case noRow && !t.noRow && mode != spec.Deep:
		case t.rare && mode == spec.Quick:
		case t.rare && t.noRow != noRow && mode != spec.Deep:
		default:
			names = append(names, t.name)
		}
	}
	return names
}

func (t technique) with(c probing.Subtraction, marker string) string {
	return strings.NewReplacer("TEST", c.String(), "WORD", marker).Replace(t.suffix)
}
