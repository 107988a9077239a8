package instructions

import (
	"iter"
	"regexp"
	"strings"

	"assay/internal/scanmodel/spec"
)

const (
	datumName = "[*`\"]{0,2}(\\pL[\\pL\\pN_.\\[\\]-]*(?: \\pL[\\pL\\pN_-]*){0,3}?)[*`\"]{0,2}"
	// datumValue may be a number in groups, as on a card.
	datumValue = `(` + quoted + `|\+?\d+(?:[ -]\d{2,})+|\S+)`
	purpose    = `(?:\s*$|\s+(?:\(|(?:for|when|where|in|to|as|on|at|if|which|while|with|during)\b))`
)

var (
	usingVerb  = regexp.MustCompile(`(?i)^(?:(?:please|and|also|then|just|always|you\s+(?:can|may|should))\s+)*(?:use|enter|try|apply|test\s+with)\s+`)
	laterUse   = regexp.MustCompile(`(?i)\s(?:with|using)\s+`)
	dataBreak  = regexp.MustCompile(quoted + `|(,\s+(?:and\s+|but\s+)?|\s+(?:and|but)\s+)`)
	assignment = regexp.MustCompile(`^` + datumName + `\s*(=|:|\s[-–—]\s)(?:\*\*)?\s*(\S.*)$`)
	nameFirst  = regexp.MustCompile(`(?i)^` + datumName + `\s+(is\s+)?#?` + datumValue + purpose)
	valueFirst = regexp.MustCompile(`(?i)^` + datumValue + `\s+(?:as|for)\s+` + datumName + purpose)
	loneValue  = regexp.MustCompile(`^` + datumValue + `(?:\s*$|\s+\()`)

	article = regexp.MustCompile(`(?i)^(?:(?:the|an?|our|my|this)\s+)+`)
	// field ends the name of something that an application takes as input.
	field      = regexp.MustCompile(`(?i)(?:^|[ _-])(?:id|code|number|sku|slug|username|e-?mail|card|coupon|voucher|tenant|iban|zip|phone)$|^(?:test|sample|valid)\s`)
	notAName   = regexp.MustCompile(`(?i)\b(?:at|most|least|than|up|to|only|about|of|for|with|in|on|is|are|no|not|it|them|max|notes?|todo|warning|version|https?|stack|contact|steps?|rate|limit)\b`)
	notAValue  = regexp.MustCompile(`(?i)^(?:api|get|post|put|json|xml|https?|rest|url|ui|xss|sql|csrf|idor|jwt|oauth2?|2fa|v\d|page|form|field|box|input|endpoint|flow|parameter|header|below|above|here|once|twice|\w+ed)$`)
	likeAValue = regexp.MustCompile(`\d|@|^[A-Z][A-Z_-]{2,}$`)
)

func (r *reader) addDatum(datum spec.Datum) {
	// Secrets are read first, so one that is known stays one.
	if r.listed[entry{list: "secrets", value: datum.Value}] && !datum.Secret {
		return
	}
	if datum.Secret {
		r.listed[entry{list: "secrets", value: datum.Value}] = true
	}
	if r.isNew(entry{"data", strings.ToLower(datum.Name), datum.Value}) {
		r.plan.TestData = append(r.plan.TestData, datum)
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
		if datum, ok := newDatum(name, value); ok && ((isValue(value) && (offered || (stated && isField))) || (offered && isField && !field.MatchString(value))) {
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
	inWords := value == spelled && (notAValue.MatchString(value) || plainPath.MatchString(value) && !strings.Contains(strings.ToLower(name), "url"))
	return spec.Datum{Name: name, Value: value}, !inWords && !notAName.MatchString(name) && !secretName.MatchString(name) && strings.ContainsFunc(value, isLetterOrDigit)
}

var addressName = regexp.MustCompile(`(?i)(?:ur[li]|link|path|file|address|callback|webhook)$`)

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
