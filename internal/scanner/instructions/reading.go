package instructions

import (
	"slices"
	"strings"

	"assay/internal/scanner/lexicon"
)

// reading is what the lexicon makes of a sentence.
type reading struct {
	spans []pathSpan
	roles []role
	// forbids is set if the sentence limits the scan in words that name no path.
	forbids bool
	// closes is set if it says that nothing else is to be tested.
	closes bool
	// parted is set if a comma between its paths ends a clause.
	parted bool
}

// readingOf reads a sentence in every language, so that each clause may have its own.
func readingOf(sentence string) reading {
	secrets := slices.Concat(namedSecrets(sentence), loginsIn(sentence, false))
	outsideSecrets := blankSpans(sentence, secrets, valueSpan)
	spans := slices.DeleteFunc(pathSpans(sentence), func(s pathSpan) bool { return outsideSecrets[s.start] == ' ' })
	o := phrasingOf(sentence, spans)
	if len(spans) == 0 {
		return o.withoutPaths()
	}
	read := reading{spans: spans, roles: make([]role, len(spans))}
	// A question asks for nothing, and its answer may be no.
	isQuestion := strings.ContainsAny(sentence[spans[len(spans)-1].end:], "?？؟")
	var all tokens
	most := 0
	for _, language := range lexicon.Languages() {
		p := o.in(language, all)
		all, most = p.tokens, max(most, p.known)
	}
	for _, language := range lexicon.Languages() {
		p := o.in(language, all)
		if all = p.tokens; p.known == 0 && !language.IsEnglish() {
			continue
		}
		roles, forbids := rolesIn(all)
		read.forbids = read.forbids || forbids || (p.mayClose && p.known == most)
		read.closes, read.parted = read.closes || p.closes, read.parted || p.parted
		for i, r := range roles {
			if p.closes && (r == bare || r == wanted || r == prioritised) {
				r = sole
			}
			// A step may have unknown words, so a language that knows only its verb must not decide.
			if (!isQuestion || r == excluded) && (r != visited || p.known == most) {
				read.roles[i] = max(read.roles[i], r)
			}
		}
	}
	return read
}

// withoutPaths reads whether a sentence without a path seems to limit the scan. Only in
// English can a rule of the application be told from one for the tester, so in any
// other language every negation does.
func (o phrasing) withoutPaths() reading {
	var (
		all     tokens
		most    int
		limits  bool
		closes  bool
		unclear bool
	)
	for _, language := range lexicon.Languages() {
		p := o.in(language, all)
		if all = p.tokens; p.closes && len(all) == 0 {
			closes, unclear = true, unclear || p.mayClose
		}
		switch {
		case p.known < most, p.known == 0, p.known == most && !language.IsEnglish():
			continue
		case language.IsEnglish():
			rest := all.without(lexicon.Neutral, lexicon.Test)
			limits = len(rest) > 1 && rest[:1].has(lexicon.Everything, lexicon.Nothing) && rest.has(lexicon.But, lexicon.Except)
		default:
			excepts := all.has(lexicon.Everything) && all.has(exceptions...)
			limits = all.has(negatives...) || excepts || (all.has(lexicon.Only) && all.has(lexicon.Test))
		}
		most, limits = p.known, limits || p.closes || p.mayClose
	}
	return reading{forbids: unclear || (limits && !closes), closes: closes}
}

// roleUnder gives the role of a path that is listed under a title.
func roleUnder(title string) role {
	title = strings.TrimRight(title, "*_:： ")
	if len(title) > longestRepeated {
		return unknown
	}
	// A language puts its object last, or first.
	if roles := readingOf(title + " /x").roles; len(roles) > 0 && roles[len(roles)-1] != unknown {
		return roles[len(roles)-1]
	}
	if roles := readingOf("/x " + title).roles; len(roles) == 1 && roles[0] >= probablyExcluded {
		return roles[0]
	}
	return unknown
}

// isUnderstood reports whether a line has paths, and says by itself what is to be done with each.
func isUnderstood(text string) bool {
	roles := readingOf(text).roles
	return len(roles) > 0 && slices.Min(roles) >= wanted
}

// asRule drops the exclusions from the reading of a rule, whose negation is not meant for the tester.
func (r reading) asRule() reading {
	for i, role := range r.roles {
		if role != prioritised {
			r.roles[i] = unknown
		}
	}
	return r.ofPathsOnly()
}

// ofPathsOnly drops what the reading says of prohibitions that name no path.
func (r reading) ofPathsOnly() reading {
	r.forbids, r.closes = false, false
	return r
}
