package instructions

import (
	"iter"
	"regexp"
	"strings"

	"assay/internal/scanmodel/spec"
)

var (
	usingVerb  = english("using_verb")
	laterUse   = english("later_use")
	dataBreak  = english("data_break")
	assignment = english("assignment")
	nameFirst  = english("name_first")
	valueFirst = english("value_first")
	loneValue  = english("lone_value")
	article    = english("article")
	field      = english("field")
	notAName   = english("not_aname")
	notAValue  = english("not_avalue")
	likeAValue = regexp.MustCompile(`\d|@|^[A-Z][A-Z_-]{2,}$`)
)

func (r *reader) addData(data []spec.Datum) {
	for _, datum := range data {
		// Secrets are read first, so one that is known stays one.
		secret := entry{list: "secrets", value: datum.Value}
		if datum.Secret {
			r.listed[secret] = true
		} else if r.listed[secret] {
			continue
		}
		if r.isNew(entry{"data", strings.ToLower(datum.Name), datum.Value}) {
			r.plan.TestData = append(r.plan.TestData, datum)
		}
	}
}

// dataIn finds the values that a sentence gives, other than secrets, and
// returns what is left of it without any of them.
func dataIn(sentence string, under kind) (data []spec.Datum, rest string) {
	listed := under == testData || under == credentials
	text := blankSpans(blankSpans(sentence, namedSecrets(sentence), wholeSpan), loginsIn(sentence, under == credentials), wholeSpan)
	out, offered := []byte(text), listed
	for start, clause := range dataClauses(text) {
		lead := len(clause) - len(strings.TrimLeft(clause, " "))
		if verb := usingVerb.FindString(clause[lead:]); verb != "" {
			lead, offered = lead+len(verb), true
		} else if m := laterUse.FindStringIndex(clause); m != nil && under == workflow {
			lead, offered = m[1], true
		}
		if datum, length := datumAt(strings.TrimRight(clause[lead:], " !?"), offered, listed); length > 0 {
			data = append(data, datum)
			copy(out[start+lead:], blank(clause[lead:lead+length]))
		}
	}
	return data, string(out)
}

// dataClauses yields the parts of a list in prose, each with its offset.
func dataClauses(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		start := 0
		for _, m := range dataBreak.FindAllStringSubmatchIndex(text, -1) {
			if m[2] < 0 {
				continue
			}
			if !yield(start, text[start:m[2]]) {
				return
			}
			start = m[3]
		}
		yield(start, text[start:])
	}
}

// datumAt reads the datum that a clause begins with, and gives its length, or 0. It
// asks less of one that a verb such as "use" offers, and least of one in a list of data.
func datumAt(clause string, offered, listed bool) (_ spec.Datum, length int) {
	if inner := unquote(clause); inner != clause && !strings.Contains(inner, clause[:1]) {
		if datum, length := datumAt(inner, offered, listed); length > 0 {
			return datum, len(clause)
		}
	}
	lead := len(article.FindString(clause))
	clause = clause[lead:]
	if m := assignment.FindStringSubmatch(clause); m != nil {
		name, value, length := m[1], m[3], lead+len(clause)
		lone := loneValue.FindStringSubmatch(value)
		if lone != nil {
			value, length = lone[1], length-len(value)+len(lone[1])
		}
		plain := lone != nil && (m[2] == "=" || offered || (m[2] == ":" && (field.MatchString(name) || isValue(value))))
		if datum, ok := newDatum(name, value); ok && (listed || plain) {
			return datum, length
		}
		return spec.Datum{}, 0
	}
	if m := valueFirst.FindStringSubmatchIndex(clause); m != nil && offered && isValue(clause[m[2]:m[3]]) {
		if datum, ok := newDatum(clause[m[4]:m[5]], clause[m[2]:m[3]]); ok {
			return datum, lead + m[5]
		}
	}
	if m := nameFirst.FindStringSubmatchIndex(clause); m != nil {
		name, value, stated := clause[m[2]:m[3]], clause[m[6]:m[7]], m[4] >= 0
		isField := field.MatchString(name)
		byValue := isValue(value) && (offered || stated && isField)
		byName := offered && isField && !field.MatchString(value)
		if datum, ok := newDatum(name, value); ok && (byValue || byName) {
			return datum, lead + m[7]
		}
	}
	return spec.Datum{}, 0
}

func isValue(spelled string) bool {
	return unquote(spelled) != spelled || likeAValue.MatchString(spelled)
}

func newDatum(name, spelled string) (_ spec.Datum, ok bool) {
	name, value := article.ReplaceAllString(name, ""), unquote(spelled)
	isPath := plainPath.MatchString(value) && !strings.Contains(strings.ToLower(name), "url")
	inWords := value == spelled && (notAValue.MatchString(value) || isPath)
	isName := !notAName.MatchString(name) && !secretName.MatchString(name)
	return spec.Datum{Name: name, Value: value}, !inWords && isName && strings.ContainsFunc(value, isLetterOrDigit)
}

var addressName = english("address_name")

func isAddress(d spec.Datum) bool { return addressName.MatchString(d.Name) }

// dataAccounts accounts for the paths that are the values of data named as addresses.
func dataAccounts(data []spec.Datum) func(pathSpan, role) bool {
	values := map[string]bool{}
	for _, datum := range data {
		if isAddress(datum) {
			values[patternOf(datum.Value)] = true
		}
	}
	return func(span pathSpan, _ role) bool { return values[span.pattern] }
}
