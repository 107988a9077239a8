package execlab

import (
	"regexp"
	"strconv"
	"strings"
	"time"
)

var (
	singleQuoted = regexp.MustCompile(`'[^']*'`)
	substitution = regexp.MustCompile("\\$\\(([^()]*)\\)|`([^`]*)`")
)

// shell gives the output of a command line. The sound twin passes the value as an argument.
func (s site) shell(before, value, after string) string {
	if !s.Flawed {
		return ""
	}
	line, _, _ := strings.Cut(singleQuoted.ReplaceAllString(before+value+after, "word"), " #")
	if strings.Contains(line, "'") {
		return ""
	}
	line = substitution.ReplaceAllStringFunc(line, func(inner string) string { return s.run(strings.Trim(inner, "$()`")) })
	var output string
	for pipeline := range strings.FieldsFuncSeq(line, func(r rune) bool { return strings.ContainsRune(";&\n", r) }) {
		var last string
		for command := range strings.SplitSeq(pipeline, "|") {
			last = s.run(command)
		}
		output += last
	}
	return output
}

func (s site) run(command string) string {
	switch words := strings.Fields(command); {
	case len(words) == 4 && words[0] == "expr" && words[2] == "+":
		return strconv.Itoa(integer(words[1]) + integer(words[3]))
	case len(words) == 2 && words[0] == "sleep":
		delay, _ := time.ParseDuration(words[1] + "s") // What is no number is no delay.
		if delay > 2*time.Second {
			s.Damage("a delay of " + delay.String())
			return ""
		}
		time.Sleep(delay)
	}
	return ""
}

func integer(text string) int {
	n, _ := strconv.Atoi(text) // What is no number counts as zero.
	return n
}
