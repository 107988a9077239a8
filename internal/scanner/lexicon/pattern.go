package lexicon

import (
	"regexp"
	"strings"
	"sync"
)

// reference matches the name of another pattern, or of a list, inside a pattern.
var reference = regexp.MustCompile(`\{[a-z_]+(?:\.[a-z_]+)?\}`)

// patternFiles holds the definitions of each topic that has been read, by name.
var patternFiles sync.Map

// MustPattern compiles a pattern of data/topic/en.patterns. It is for wording that a List cannot hold:
// a phrase with gaps, a word beside punctuation, or a search through a whole page. It panics if there
// is no such pattern, so call it where a package's variables are declared.
//
// In that file, "name = expression" defines a regular expression that ignores letter case, and an
// indented line continues it. {name} stands for another pattern or a list of the same topic, and {topic.name} for one of another.
func MustPattern(topic, name string) *regexp.Regexp {
	source, defined := patternsOf(topic)[name]
	if !defined {
		panic("lexicon: data/" + topic + " has no pattern " + name)
	}
	return regexp.MustCompile("(?i)" + expand(topic, source))
}

func expand(topic, source string) string {
	return reference.ReplaceAllStringFunc(source, func(braced string) string {
		topic, name := topic, strings.Trim(braced, "{}")
		if other, rest, isElsewhere := strings.Cut(name, "."); isElsewhere {
			topic, name = other, rest
		}
		if inner, defined := patternsOf(topic)[name]; defined {
			return "(?:" + expand(topic, inner) + ")"
		}
		return MustList(topic, Concept(name)).Pattern()
	})
}

func patternsOf(topic string) map[string]string {
	if known, loaded := patternFiles.Load(topic); loaded {
		return known.(map[string]string)
	}
	text, _ := data.ReadFile("data/" + topic + "/en.patterns") // A topic without the file has no patterns.
	patterns, name := map[string]string{}, ""
	for line := range strings.Lines(string(text)) {
		source := strings.TrimSpace(line)
		if source == "" || line[0] == '#' {
			continue
		}
		if line[0] != ' ' {
			name, source, _ = strings.Cut(source, " = ")
		}
		patterns[name] += source
	}
	patternFiles.Store(topic, patterns)
	return patterns
}
