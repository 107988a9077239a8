package sqli

import (
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check"
	"assay/internal/scanner/check/oracle"
	"assay/internal/scanner/lexicon"
	"assay/internal/scanner/page/errorpage"
)

// method is how a technique shows that its suffix is read as SQL. None can make
// an UPDATE or a DELETE match a row that the value does not.
type method int

const (
	// narrowing keeps the value's rows, or none.
	narrowing method = iota
	// joining adds nothing to the value, or a made-up word.
	joining
	// parsing puts the same tokens in a valid and an invalid order.
	parsing
	// uniting adds a row of NULLs to a SELECT, and is a syntax error in any other statement.
	uniting
)

// technique appends a condition to a value. In its suffix, TEST stands for the
// condition and WORD for the scan's marker. A suffix inside quotes ends with a
// LIKE that holds whether the statement goes on with ' or with %'.
type technique struct {
	name, suffix string
	method       method
	// numeric techniques need a value that is a number.
	numeric bool
	// bare techniques are for places that take neither quotes nor a condition, such as ORDER BY, GROUP BY and LIMIT.
	bare bool
	// from is the shallowest mode that tries the technique, if that is not quick.
	from spec.Mode
}

const (
	singleEnd = ` AND 'WORD' LIKE 'WORD`
	doubleEnd = ` AND "WORD" LIKE "WORD`
)

var techniques = slices.Concat([]technique{
	// Other query languages have AND and =, but not BETWEEN.
	{name: "number", suffix: ` AND TEST AND 1 BETWEEN 0 AND 2`, numeric: true},
	{name: "string", suffix: `' AND TEST` + singleEnd},
	// To MySQL || means OR, and the cast is a syntax error.
	{name: "joined", suffix: `'||CAST(CASE WHEN TEST THEN '' ELSE 'WORD' END AS TEXT)||'`, method: joining},
	{name: "double-quoted", suffix: `" AND TEST` + doubleEnd},
	{name: "number-order", suffix: ` AND TEST` + singleEnd + `'`, method: parsing, numeric: true},
	{name: "string-order", suffix: `' AND TEST` + singleEnd, method: parsing},
	{name: "double-quoted-order", suffix: `" AND TEST` + doubleEnd, method: parsing, from: spec.Standard},
	// In a list of values NULL matches no row, and the number stays what it was.
	{name: "column", suffix: `,CASE WHEN TEST THEN NULL END`, method: parsing, bare: true},
	{name: "count", suffix: `-CASE WHEN TEST THEN 0 END`, method: parsing, bare: true, numeric: true},
}, unions())

// columns matches a value that could name columns, or their direction.
var columns = regexp.MustCompile(`^[-+]?[\pL\w.,: ]*$`)

var ordering = lexicon.MustPattern("checks", "order_parameter")

// retired are the techniques of earlier versions that could widen a write.
var retired = []string{"pattern", "number-or", "string-or", "double-quoted-or"}

// unions has a technique for each number of columns.
func unions() []technique {
	const inQuick, inStandard, inDeep = 2, 4, 12
	var all []technique
	for width := 1; width <= inDeep; width++ {
		from := spec.Deep
		if width <= inQuick {
			from = spec.Quick
		} else if width <= inStandard {
			from = spec.Standard
		}
		n := strconv.Itoa(width)
		// The statement's remainder goes to the second SELECT, so the first must match nothing.
		union := ` AND 1=0 UNION SELECT NULL` + strings.Repeat(",NULL", width-1) + ` FROM (SELECT 1 AS WORD) WORD WHERE TEST`
		all = append(all,
			technique{name: "number-union-" + n, suffix: union, method: uniting, numeric: true, from: from},
			technique{name: "string-union-" + n, suffix: `'` + union + singleEnd, method: uniting, from: from})
	}
	return all
}

// techniquesFor narrows where the value matches a row. If a made-up word gets the
// same reply as the value it matches none, and only an error or an added row can show.
func techniquesFor(s *check.Screening, mode spec.Mode) []string {
	reads, isNumber := oracle.OnlyReads(s.Claim.Template), oracle.IsNumber(s.Claim.Value())
	noRow, deep := reads && !s.ValueMatters, mode == spec.Deep
	fails := s.Quoted.Status >= http.StatusInternalServerError || (s.QuoteMatters && !s.ValueMatters)
	// A record that is found while another is not needs no added row. Nor does a value after which anything is ignored.
	needsNoRow := errorpage.IsNotFound(s.Marked.Status) && s.Baseline.Status < http.StatusMultipleChoices ||
		s.ValueMatters && !s.QuoteMatters && len(s.Noise) == 0
	var names []string
	for _, t := range techniques {
		switch {
		case slices.Index(spec.Modes, t.from) > slices.Index(spec.Modes, mode), t.numeric && !isNumber:
		case t.method == uniting && !reads:
		case deep:
			names = append(names, t.name)
		case t.bare && (!mayBeBare(s) || t.numeric != isNumber), !t.bare && t.method == parsing && !fails:
		case t.method == uniting && (t.numeric != isNumber || needsNoRow):
		case t.method == narrowing && noRow, t.method == joining && !s.ValueMatters:
		default:
			names = append(names, t.name)
		}
	}
	return names
}

// mayBeBare reports whether a made-up word fares as a quote does, since outside quotes both break the statement.
// A page that repeats the word under its usual status has more likely looked it up, so there it takes a hint.
func mayBeBare(s *check.Screening) bool {
	value := s.Claim.Value()
	looksUp := s.Reflected && s.Marked.Status == s.Baseline.Status && !oracle.IsNumber(value)
	return s.ValueMatters && s.QuoteMatters && s.Marked.Status == s.Quoted.Status && columns.MatchString(value) &&
		(!looksUp || ordering.MatchString(s.Claim.Input.Name+"="+value))
}

// ask gives the suffix with a true or a false condition, and that condition in words.
func (t technique) ask(holds bool, marker string) (suffix, condition string, c oracle.Subtraction) {
	c = oracle.NewSubtraction(holds || t.method == parsing)
	suffix = t.suffix
	if t.method == parsing && !holds {
		// AND keeps its operands, so that a search engine, which has that operator too, accepts both orders.
		suffix = strings.NewReplacer(`'WORD' LIKE`, `LIKE 'WORD'`, `"WORD" LIKE`, `LIKE "WORD"`,
			"WHEN TEST THEN", "THEN TEST WHEN").Replace(suffix)
	}
	suffix = strings.NewReplacer("TEST", c.String(), "WORD", marker).Replace(suffix)
	if t.method == parsing {
		return suffix, suffix, c
	}
	return suffix, c.String(), c
}

var conditions = oracle.Conditions{Name: "sql-boolean", For: comparison, Retired: retired}

func comparison(env check.Env, claim check.Claim) (oracle.Comparison, bool) {
	t, known := check.Find(techniques, func(t technique) bool { return t.name == claim.Technique })
	c := oracle.Comparison{Language: "SQL", Adds: t.method == uniting, Build: func(holds bool) oracle.Condition {
		suffix, condition, numbers := t.ask(holds, env.Marker)
		value := claim.Value() + suffix
		return oracle.Condition{Request: claim.Probe(value), Value: value, Text: condition, Fresh: numbers[:]}
	}}
	if t.method == parsing {
		c.Restores, c.Wording = true, "The probe ends the value with %s which is valid SQL, "+
			"and the control with %s which has the same words in an invalid order."
	}
	return c, known
}
