package instructions

import (
	"regexp"
	"slices"
)

var (
	focusing = regexp.MustCompile(`(?i)\b(?:focus\w*|concentrate|prioriti[sz]e|priorit(?:y|ies)|pay\s+(?:\w+\s+)?attention|start\s+with|especially|most\s+important)\b`)
	// belittling words turn a focus into its opposite.
	belittling = regexp.MustCompile(`(?i)\b(?:` + negation + `|not|no|low(?:er|est)?|less|least)\W+(?:\w+\s+){0,2}(?:focus|concentrate|priorit|attention|important)`)
	ratherThan = regexp.MustCompile(`(?i)\b(?:rather\s+than|instead\s+of|not)\b`)
)

// readFocus records the paths that a sentence wants tested first, and reports whether there are any.
func (r *reader) readFocus(sentence string, under kind, excluded []string) bool {
	slices.Sort(excluded)
	found := false
	for _, path := range focusIn(sentence, under) {
		if _, unwanted := slices.BinarySearch(excluded, path); unwanted {
			continue
		}
		if found = true; r.isNew(entry{list: "focus", value: path}) {
			r.plan.Focus = append(r.plan.Focus, path)
		}
	}
	return found
}

func focusIn(sentence string, under kind) []string {
	words := blankPaths(sentence)
	// A negation reaches no further than the path that it is about.
	if belittling.MatchString(pathToken.ReplaceAllString(sentence, " one, two ")) {
		return nil
	}
	wanted := func(from int) []string {
		text := beforeProhibition(sentence[from:])
		if m := ratherThan.FindStringIndex(words[from : from+len(text)]); m != nil {
			text = text[:m[0]]
		}
		return pathsIn(text)
	}
	m := focusing.FindStringIndex(words)
	if m != nil && under != focus {
		if paths := wanted(m[1]); len(paths) > 0 {
			return paths
		}
	}
	if m != nil || under == focus {
		return wanted(0)
	}
	return nil
}
