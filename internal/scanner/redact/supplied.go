package redact

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"assay/internal/scanner/lexicon"
)

// grade says how well a secret is recognised away from the place where it was found.
type grade int

const (
	// inPlace is a word or a short value, which only its name makes a secret. Elsewhere it is ordinary text.
	inPlace grade = iota
	// distinct is a value that is the same secret wherever it stands, once its name has shown it to be one.
	distinct
	// evident is one that has a vendor's prefix or is random.
	evident
)

// supplied is a secret that the target put into a text, and of which the scan was told nothing.
type supplied struct {
	span
	// name is that of its field, if it has one.
	name  string
	grade grade
}

const (
	// mostNames bounds the names of one text that are looked up.
	mostNames = 5000
	// longestID is that of a value which a field's name, such as order_id, can show to be no secret.
	longestID = 36
)

var (
	secretCaption = lexicon.MustPattern("credentials", "secret_caption")
	forgeryName   = lexicon.MustPattern("credentials", "forgery_cookie")
	captionLink   = lexicon.MustPattern("credentials", "caption_link")
	notASecret    = lexicon.MustPattern("credentials", "not_a_secret")

	userInfo   = regexp.MustCompile(`://[^/\s:@"'<>]*:([^/\s@"'<>]+)@`)
	privateKey = regexp.MustCompile(`PRIVATE KEY-----\s*([A-Za-z0-9+/=\s]*[A-Za-z0-9+/=])`)
)

// finder looks for secrets in one unescaped text.
type finder struct {
	text     string
	depth    int
	meanings map[string]meaning
	captions map[string]bool
	// ids holds the starts of the values that are named as ids.
	ids map[int]bool
	// names is by the start of each value that is long enough to be random.
	names map[int]string
	found []supplied
}

// suppliedIn finds secrets by their name, their shape and their randomness. They are in order, and do not overlap.
func suppliedIn(text string) []supplied { return suppliedAt(text, 0) }

// suppliedAt is suppliedIn for a text that was encoded so many times.
func suppliedAt(text string, depth int) []supplied {
	f := finder{
		text: text, depth: depth, meanings: map[string]meaning{}, captions: map[string]bool{}, ids: map[int]bool{}, names: map[int]string{},
	}
	for each := range fieldsIn(text) {
		f.judgeField(each)
	}
	for _, pattern := range []*regexp.Regexp{userInfo, privateKey} {
		for _, m := range pattern.FindAllStringSubmatchIndex(text, -1) {
			if value := text[m[2]:m[3]]; !ownText.MatchString(value) && !strings.HasPrefix(value, "[") {
				f.found = append(f.found, supplied{span{m[2], m[3]}, "password", gradeOf(value, aPassword)})
			}
		}
	}
	for start := 0; start < len(text); start++ {
		end := start
		for end < len(text) && (isAlphanumeric(text[end]) || strings.IndexByte(separators, text[end]) >= 0) {
			end++
		}
		if end-start >= shortestEmbedded {
			f.judgeRun(span{start, end})
		}
		start = end
	}
	return merged(f.found)
}

func (f *finder) judgeField(each field) {
	const shortest = 3
	if each.end-each.start < shortest {
		return
	}
	if each.end-each.start >= shortestGenerated {
		f.names[each.start] = each.name
	}
	means, known := f.meanings[each.name]
	if !known && len(f.meanings) < mostNames {
		means = meaningOf(each.name)
		f.meanings[each.name] = means
	}
	if means == anID && each.end-each.start <= longestID {
		f.ids[each.start] = true
	}
	if means < aCode || means == aCode && each.end-each.start < shortestHexadecimal {
		return
	}
	if payload := payloadStart.FindStringIndex(f.text[each.start:each.end]); payload != nil {
		each.end = each.start + payload[0]
	}
	value := f.text[each.start:each.end]
	if len(value) < shortest || notASecret.MatchString(value) || value[0] == '.' || value[0] == '[' || strings.Contains(value, "://") ||
		strings.HasPrefix(f.text[each.end:], "://") || value[0] == '/' && !MayBeKey(strings.ReplaceAll(value, "/", "")) {
		return
	}
	isSure := means == aPassword && len(value) >= shortestSecret || means >= surelySecret && !each.loose
	isLongNumber := len(value) >= shortestGenerated && strings.Trim(value, "0123456789") == ""
	if isSure || isLongNumber || isMixed(value) && !notAToken.MatchString(value) {
		found := supplied{each.span, each.name, gradeOf(value, means)}
		if forgeryName.MatchString(each.name) {
			found.grade = inPlace // Every page may have a new one, and they would crowd out the rest.
		}
		f.found = append(f.found, found)
	}
}

// isMixed reports whether a value is long enough to be a secret, and is neither words nor a number.
func isMixed(value string) bool {
	pairs, odd := oddity(value)
	return len(value) >= shortestEmbedded && !strings.Contains(value, " ") && pairs > 0 &&
		(strings.ContainsAny(value, "0123456789") || 2*odd >= pairs)
}

func gradeOf(value string, means meaning) grade {
	const shortestPhrase = 12
	isLong := len(value) >= shortestPhrase && !strings.Contains(value, " ")
	if isMixed(value) && (isLong || means >= surelySecret) || isLong && means >= surelySecret && !MayBeSecretName(value) {
		return distinct
	}
	return inPlace
}

// judgeRun looks at letters, digits and separators that stand together, but for a host's name and the scan's own additions.
func (f *finder) judgeRun(run span) {
	if strings.HasPrefix(f.text[run.start:], "//") && strings.HasSuffix(f.text[:run.start], ":") {
		host, _, _ := strings.Cut(f.text[run.start+2:run.end], "/")
		run.start += len("//") + len(host)
	}
	whole := f.text[run.start:run.end]
	switch pairs, odd := oddity(whole); {
	case len(whole) > longestValue && odd > 0 && 2*odd >= pairs: // such as a picture in base64, which is not worth taking apart
		f.found = append(f.found, supplied{span: run, grade: evident})
		return
	case !strings.ContainsAny(whole, "0123456789") && 4*odd < pairs && !hasVendorPrefix(whole):
		return
	}
	if hasVendorPrefix(whole) {
		for _, m := range Token.FindAllStringIndex(whole, -1) {
			f.found = append(f.found, supplied{span{run.start + m[0], run.start + m[1]}, f.names[run.start+m[0]], evident})
		}
	}
	from := run.start
	if strings.ContainsRune(whole, '+') || strings.Contains(whole, "ssay") || strings.Contains(whole, "ASSAY") {
		for _, m := range payloadStart.FindAllStringIndex(whole, -1) {
			f.judgePart(span{from, run.start + m[0]})
			from = run.start + m[1]
		}
	}
	f.judgePart(span{from, run.end})
}

// vendorPrefixes spare most runs the search for a Token.
var vendorPrefixes = []string{"eyJ", "k_", "k-", "gh", "xox", "glpat-", "AKIA"}

func hasVendorPrefix(run string) bool {
	return slices.ContainsFunc(vendorPrefixes, func(prefix string) bool { return strings.Contains(run, prefix) })
}

// judgePart takes a path segment by segment. Elsewhere a slash may be one of a token's characters.
func (f *finder) judgePart(part span) {
	if part.end-part.start < shortestEmbedded {
		return
	}
	isPath := f.text[part.start] == '/' || f.text[part.start] == '.' || part.start > 0 && f.text[part.start-1] == ':'
	text := f.text[part.start:part.end]
	isBase64 := strings.Contains(text, "+") || strings.HasPrefix(f.text[part.end:], "=")
	if strings.Contains(text, "/") && (!isPath || isBase64) && f.takeGenerated(part) {
		return
	}
	start := part.start
	for segment := range strings.SplitSeq(text, "/") {
		s := span{start, start + len(segment)}
		if start = s.end + 1; len(segment) < shortestEmbedded {
			continue
		}
		f.takeCaptioned(s)
		if f.takeGenerated(s) || len(segment) <= shortestGenerated || !strings.ContainsAny(segment, separators) ||
			builtFile.MatchString(segment) {
			continue
		}
		for _, m := range longPiece.FindAllStringIndex(segment, -1) {
			if !f.ids[s.start] {
				f.takeGenerated(span{s.start + m[0], s.start + m[1]})
			}
		}
	}
}

var longPiece = regexp.MustCompile(`[A-Za-z0-9]{16,}`)

func (f *finder) takeGenerated(s span) bool {
	value := f.text[s.start:s.end]
	if len(value) < shortestGenerated || f.ids[s.start] || builtFile.MatchString(value) || recordID.MatchString(value) {
		return false
	}
	isPadded := len(value)%4 == 2 && strings.HasPrefix(f.text[s.end:], "==") && !isWordByte(f.text, s.end+2) && !strings.Contains(value, ".")
	if _, isText := decodedText(value); !isPadded || isText {
		if s = withoutWords(f.text, s); s.end-s.start < shortestGenerated || !isGenerated(f.text[s.start:s.end], f.depth) {
			return false
		}
	}
	if padding := len(f.text[s.end:]) - len(strings.TrimLeft(f.text[s.end:], "=")); padding <= 2 && (s.end-s.start+padding)%4 == 0 &&
		!isWordByte(f.text, s.end+padding) {
		s.end += padding
	}
	f.found = append(f.found, supplied{s, f.names[s.start], evident})
	return true
}

// takeCaptioned finds the value in "API key: x", in the next cell of a table, and in /reset/x.
func (f *finder) takeCaptioned(s span) {
	s.end = s.start + len(strings.TrimRight(f.text[s.start:s.end], "."))
	value := f.text[s.start:s.end]
	if !strings.ContainsAny(value, "0123456789") || !isMixed(value) {
		return
	}
	caption, gap := captionOf(f.text, s.start)
	isSecret, known := f.captions[caption]
	if !known && len(f.captions) < mostNames {
		isSecret = secretCaption.MatchString(caption)
		f.captions[caption] = isSecret
	}
	if !isSecret || strings.HasPrefix(gap, "=") || notAToken.MatchString(value) {
		return
	}
	f.found = append(f.found, supplied{s, caption, gradeOf(value, maybeSecret)})
}

// captionOf gives the word before text[at], past any tags, signs and "is", and the text between them.
func captionOf(text string, at int) (caption, gap string) {
	from := max(0, at-reach)
	before := text[from:at]
	for {
		before = strings.TrimRight(before, " \t\r\n:'\",/(=")
		if open := strings.LastIndexByte(before, '<'); strings.HasSuffix(before, ">") && open >= 0 {
			before = before[:open]
		} else if caption = nameBefore(before); len(caption) <= len("was") && captionLink.MatchString(caption) {
			before = before[:len(before)-len(caption)]
		} else {
			return caption, text[from+len(before) : at]
		}
	}
}

// merged joins the secrets that overlap. A value is evident only if nearly all of it is.
func merged(all []supplied) []supplied {
	slices.SortFunc(all, func(a, b supplied) int {
		return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(b.end, a.end), cmp.Compare(b.grade, a.grade), cmp.Compare(a.name, b.name))
	})
	joined := all[:0]
	for _, s := range all {
		if len(joined) == 0 || s.start >= joined[len(joined)-1].end {
			joined = append(joined, s)
			continue
		}
		last := &joined[len(joined)-1]
		last.end, last.name = max(last.end, s.end), cmp.Or(last.name, s.name)
		if (last.end-last.start)-(s.end-s.start) >= shortestSecret {
			s.grade = min(s.grade, distinct)
		}
		last.grade = max(last.grade, s.grade)
	}
	return joined
}
