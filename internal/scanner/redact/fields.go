package redact

import (
	"cmp"
	"iter"
	"regexp"
	"strings"
	"unicode/utf8"

	"assay/internal/scanner/lexicon"
)

const (
	longestName = 64
	// longestValue bounds a value that is read by its name, or remembered.
	longestValue = 4096
	// reach is how far a tag's start and end are looked for.
	reach = 300
	// mostSigns bounds the "=" and ":" within a value that has no quotes. Each begins another, which is read too.
	mostSigns = 4
)

var (
	authScheme    = lexicon.MustPattern("credentials", "auth_scheme")
	valueMembers  = entriesOf("value_member")
	namingMembers = entriesOf("naming_member")
	// payloadStart is where a probe goes on after a value, in characters that the value could have too.
	payloadStart = regexp.MustCompile(`\+(?:[A-Z]{2,8}|[a-z]{2,8})(?:\+|$)|/\.\./|` + ownText.String())
)

// field is a value that has a name, in whatever syntax: a query, a form, JSON, a script, a header, XML or an input's markup.
type field struct {
	span
	name string
	// loose is set where the name may be only a heading, and the value only the next word.
	loose bool
}

// fieldsIn also yields the fields inside a value, such as those of a link.
func fieldsIn(text string) iter.Seq[field] {
	return func(yield func(field) bool) {
		// objects has a name for each object that is open: its own, or what its member "name" says.
		objects := []field{{}}
		// mayEndTag keeps the text of an element from being read again at each ">" in it.
		mayEndTag := true
		for i := range len(text) {
			var f field
			switch text[i] {
			case '{':
				objects = opened(objects, text, i)
			case '}':
				objects = objects[:max(1, len(objects)-1)]
			case '=', ':':
				switch f = assignedAt(text, i); {
				case valueMembers[f.name]:
					f.name = ownerOf(text, f, objects[len(objects)-1])
				case f.name == "name" && strings.HasPrefix(text[f.end:], "\"\r\n\r\n"):
					f = partAfter(text, f)
				case namingMembers[f.name] && f.end-f.start <= longestName:
					objects[len(objects)-1] = field{span: f.span, name: text[f.start:f.end]}
				}
			case '<', '"', '\'':
				mayEndTag = true
			case '>':
				if mayEndTag {
					f, mayEndTag = elementAt(text, i), false
				}
			default:
				continue
			}
			if f.name != "" && f.end > f.start && !yield(f) {
				return
			}
		}
	}
}

// opened adds the object that begins at text[at]. A schema describes the object around it.
func opened(objects []field, text string, at int) []field {
	const deepest = 64
	object := field{span: span{at, at}, name: nameBefore(strings.TrimRight(text[max(0, at-longestName):at], " :\"'"))}
	if object.name == "schema" {
		object = objects[len(objects)-1]
	}
	return append(objects[:min(len(objects), deepest)], object)
}

// entriesOf gives a list of the lexicon as a set, in the usual letter cases.
func entriesOf(concept lexicon.Concept) map[string]bool {
	set := map[string]bool{}
	for _, entry := range lexicon.MustList("credentials", concept).Entries() {
		set[entry], set[strings.ToUpper(entry)], set[strings.ToUpper(entry[:1])+entry[1:]] = true, true, true
	}
	return set
}

func isNameByte(c byte) bool {
	return isAlphanumeric(c) || c >= utf8.RuneSelf || c == '_' || c == '-' || c == '.' || c == '[' || c == ']'
}

func isAlphanumeric(c byte) bool { return isDigit(c) || isLetter(c) }
func isDigit(c byte) bool        { return c >= '0' && c <= '9' }
func isLetter(c byte) bool       { return c|0x20 >= 'a' && c|0x20 <= 'z' }
func isCapital(c byte) bool      { return c >= 'A' && c <= 'Z' }
func isQuote(c byte) bool        { return c == '"' || c == '\'' || c == '`' }

// nameBefore gives the name that ends text.
func nameBefore(text string) string {
	start := len(text)
	for start > 0 && len(text)-start < longestName && isNameByte(text[start-1]) {
		start--
	}
	return text[start:]
}

// assignedAt reads the name and the value on either side of the sign at text[sign].
func assignedAt(text string, sign int) field {
	const longestGap = 32
	before := strings.TrimRight(text[max(0, sign-longestGap-longestName):sign], " \t\"']")
	f := field{name: nameBefore(before)}
	if f.name == "" {
		return f
	}
	start := sign + 1
	if strings.HasPrefix(text[start:], ">") && text[sign-1] == ' ' { // as in PHP and Ruby
		start++
	}
	gap := text[start:min(len(text), start+longestGap)]
	start += len(gap) - len(strings.TrimLeft(gap, " \t"))
	if text[sign] == '=' && text[sign-1] != ' ' && start > sign+1 && (start == len(text) || !isQuote(text[start])) {
		return field{} // The value is empty, and other text follows.
	}
	if strings.HasPrefix(text[start:], `["`) {
		start++
	}
	quote := byte(0)
	if start < len(text) && isQuote(text[start]) {
		// A quote after a link's empty last value ends the link.
		if quote, start = text[start], start+1; start < len(text) && (text[start] == '>' || text[start] == ' ') {
			return field{}
		}
	}
	if head := text[start:min(len(text), start+len("bearer "))]; strings.Contains(head, " ") {
		start += len(authScheme.FindString(head))
	}
	f.span, f.loose = span{start, valueEnd(text, start, quote)}, quote == 0 && text[sign] == ':' && !isQuote(text[sign-1])
	return f
}

// valueEnd takes in all that is quoted, unless that has the signs of code, as a probe has.
func valueEnd(text string, start int, quote byte) int {
	rest := text[start:min(len(text), start+longestValue)]
	if quote != 0 {
		end := strings.IndexAny(rest, "\"'`<{\r\n")
		if end >= 0 && rest[end] == quote && (!strings.Contains(rest[:end], " ") || !strings.ContainsAny(rest[:end], "(;|=")) {
			return start + end
		}
	}
	end := 0
	for signs := 0; end < len(rest); end++ {
		c := rest[end]
		if isAlphanumeric(c) {
			continue
		}
		isSign := (c == '=' || c == ':') && end+1 < len(rest) && (isAlphanumeric(rest[end+1]) || rest[end+1] == '/')
		if (c == '=' || c == ':') && end > 0 && rest[end-1] != c {
			signs++
		}
		if c <= ' ' || isSign || signs > mostSigns || strings.IndexByte("\"'`<>&;,(){}[]|?\\", c) >= 0 || strings.HasPrefix(rest[end:], "…") {
			break
		}
	}
	return start + len(strings.TrimRight(rest[:end], ".:"))
}

// ownerOf names the field of a value that a tag or an object holds.
func ownerOf(text string, value, object field) string {
	before := text[max(0, value.start-reach):value.start]
	if open := strings.LastIndexAny(before, "<>"); open >= 0 && before[open] == '<' {
		after, _, _ := strings.Cut(text[value.end:min(len(text), value.end+reach)], ">")
		tag := before[open:] + after
		if strings.EqualFold(attributeOf(tag, "type"), "password") {
			return "password"
		}
		return cmp.Or(attributeOf(tag, "name"), attributeOf(tag, "key"), attributeOf(tag, "id"), value.name)
	}
	if object.name != "" && value.start-object.end <= reach {
		return object.name
	}
	return value.name
}

func attributeOf(tag, name string) string {
	for rest, found := strings.ToLower(tag), true; found; {
		var before string
		before, rest, found = strings.Cut(rest, name+"=")
		if found && before != "" && !isNameByte(before[len(before)-1]) && len(rest) <= len(tag) {
			value := strings.TrimLeft(tag[len(tag)-len(rest):], `"'`)
			if end := strings.IndexAny(value, "\"' \t\r\n/"); end >= 0 {
				value = value[:end]
			}
			return value[:min(len(value), longestName)]
		}
	}
	return ""
}

// partAfter reads the content of a multipart field, whose name is the value of named.
func partAfter(text string, named field) field {
	start := named.end + len("\"\r\n\r\n")
	return field{name: text[named.start:min(named.end, named.start+longestName)], span: span{start, valueEnd(text, start, '\r')}}
}

// elementAt reads the text of the element whose tag ends at text[end], if that text is all of its content.
func elementAt(text string, end int) field {
	value := span{end + 1, valueEnd(text, end+1, '<')}
	if value.end == value.start || !strings.HasPrefix(text[value.end:], "</") {
		return field{}
	}
	before := text[max(0, end-reach):end]
	tag := before[strings.LastIndexByte(before, '<')+1:]
	element, attributes, _ := strings.Cut(tag, " ")
	if name := attributeOf(" "+attributes, "name"); name != "" && element != "button" && element != "a" {
		return field{value, name, false}
	} else if id := attributeOf(" "+attributes, "id"); id != "" {
		return field{value, id, true}
	}
	return field{value, nameBefore(element), false}
}
