package querylab

import (
	"errors"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// language is a syntax for comparisons that are joined by "and" and "or".
type language struct {
	and, or, equal, field string
	constants             map[string]bool
	failure               string
}

var (
	xpath = language{
		and: " and ", or: " or ", equal: "=", field: "@name", constants: map[string]bool{"true()": true, "false()": false},
		failure: "XPathEvalError: Invalid predicate",
	}
	javaScript = language{
		and: " && ", or: " || ", equal: "===", field: "this.name", constants: map[string]bool{"this._id!==undefined": true, "false": false},
		failure: "SyntaxError",
	}
	// bracketed matches a term that has brackets in place of spaces.
	bracketed = regexp.MustCompile(`(and|or)\((\w+\(\)|[^()]*)\)`)
	operand   = regexp.MustCompile(`^(?:'([^']*)'|(\d+)(?:-(\d+))?)$`)
)

func (l language) parse(source string) (filter, error) {
	var alternatives [][]filter
	for alternative := range strings.SplitSeq(source, l.or) {
		var terms []filter
		for text := range strings.SplitSeq(alternative, l.and) {
			term := l.term(text)
			if term == nil {
				return nil, errors.New(l.failure)
			}
			terms = append(terms, term)
		}
		alternatives = append(alternatives, terms)
	}
	return func(name string) bool {
		return slices.ContainsFunc(alternatives, func(terms []filter) bool {
			return !slices.ContainsFunc(terms, func(term filter) bool { return !term(name) })
		})
	}, nil
}

// term gives nil for what it cannot read.
func (l language) term(text string) filter {
	if holds, known := l.constants[text]; known {
		return func(string) bool { return holds }
	}
	leftText, rightText, _ := strings.Cut(text, l.equal)
	left, leftRead := valueOf(leftText)
	switch right, rightRead := valueOf(rightText); {
	case rightRead && leftText == l.field:
		return equals(right)
	case rightRead && leftRead:
		return func(string) bool { return left == right }
	default:
		return nil
	}
}

func valueOf(text string) (string, bool) {
	m := operand.FindStringSubmatch(text)
	if m == nil {
		return "", false
	}
	minuend, err := strconv.Atoi(m[2])
	if err != nil {
		return m[1], true
	}
	subtrahend, _ := strconv.Atoi(m[3]) // None counts as zero.
	return strconv.Itoa(minuend - subtrahend), true
}

func (s site) xpath(r *http.Request) (filter, error) {
	if !s.Flawed {
		return equals(r.FormValue("name")), nil
	}
	source := bracketed.ReplaceAllString("@name='"+r.FormValue("name")+"'", " $1 $2")
	return xpath.parse(strings.Replace(source, "and'a'", "", 1))
}
