//go:build !race

package injection_test

import (
	"html"
	"maps"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"assay/internal/devtools/slow"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check/checktest"
)

// shellWords gives the words that a POSIX shell would expand, as patterns of path.Match. It runs nothing of a line
// that has an open quote or a stray bracket, nor of the lines after it. The output of a substitution is taken as empty.
func shellWords(script string) (words []string) {
	var line []string
	var word string
	var quote byte
	for script += "\n"; script != ""; script = script[1:] {
		switch c := script[0]; {
		case c == quote:
			quote = 0
		case quote != '\'' && c == '\\' && len(script) > 2:
			script = script[1:]
			word += `\` + script[:1]
		case quote != '\'' && (c == '`' || strings.HasPrefix(script, "$(") || strings.HasPrefix(script, "${")):
			script = script[substitutionEnd(script):]
		case quote != 0:
			word += `\` + string(c)
		case c == '\'' || c == '"':
			quote = c
		case c == '#' && word == "":
			script = script[strings.IndexByte(script, '\n')-1:]
		case c == '(' || c == ')':
			return words
		case c == '\n':
			words, line, word = append(append(words, line...), word), nil, ""
		case strings.IndexByte(" \t;&|<>", c) >= 0:
			line, word = append(line, word), ""
		default:
			word += string(c)
		}
	}
	return words
}

// substitutionEnd gives the index of the sign that closes the substitution with which text begins, or else the last.
func substitutionEnd(text string) int {
	depth := 0
	for i := 1; i < len(text); i++ {
		switch c := text[i]; {
		case text[0] == '`' && c == '`', text[0] == '$' && depth == 1 && (c == ')' || c == '}'):
			return i
		case c == '(' || c == '{':
			depth++
		case c == ')' || c == '}':
			depth--
		}
	}
	return len(text) - 1
}

// otherFile gives a likely file that a wildcard of the command would match, or "".
func otherFile(command string) string {
	names := []string{"a", "notes", "index.html", "ada.txt", "adam", "ada/a", "ada/data", "17.txt", "17/a", "17/data", "/data", "/etc/a"}
	for n := range 200 {
		names = append(names, strconv.Itoa(n))
	}
	for _, word := range shellWords(command) {
		for _, name := range names {
			matches, _ := path.Match(strings.ReplaceAll(word, "[!", "[^"), name) // A malformed pattern is text to a shell.
			if matches && strings.ReplaceAll(word, `\`, "") != name {
				return name
			}
		}
	}
	return ""
}

func TestWhichWildcardsAShellExpands(t *testing.T) {
	for command, expands := range map[string]bool{
		`rm *`: true, `rm ada*`: true, `rm 'ada'/*a*''`: true, `rm 1?`: true, `rm [12*34][0]`: true, "rm *\n(": true,
		`rm $(sleep 1)*`: true, `rm ada`: false, `rm '*'`: false, `rm "*"`: false, `rm \*`: false, `rm *'`: false,
		`rm *)(a`: false, `rm a #*`: false, `rm $((1*7))`: false,
	} {
		if file := otherFile(command); (file != "") != expands {
			t.Errorf("%q matches %q", command, file)
		}
	}
}

func TestNoProbeHasAWildcardThatMatchesOtherFiles(t *testing.T) {
	slow.Test(t)
	var mu sync.Mutex
	probes := map[string]bool{}
	// Each way of answering calls for other probes.
	for _, answer := range []func(value string) string{
		func(string) string { return "" },
		html.EscapeString,
		func(value string) string { return strconv.FormatBool(value == "ada" || value == "17") },
		func(value string) string { return strconv.FormatBool(strings.Count(value, "'")%2 == 1) },
		func(value string) string { return strconv.FormatBool(strings.Count(value, `"`)%2 == 1) },
	} {
		target := checktest.Serve(t, func(w http.ResponseWriter, r *http.Request) {
			mu.Lock()
			defer mu.Unlock()
			probes[r.FormValue("v")] = true
			checktest.HTML(w, "<p>"+answer(r.FormValue("v")))
		})
		for _, target.Env.Mode = range []spec.Mode{spec.Standard, spec.Deep} {
			findAll(target, "/find?v=ada")
			findAll(target, "/find?v=17")
		}
	}
	sent := slices.Sorted(maps.Keys(probes))
	if !slices.ContainsFunc(sent, func(probe string) bool { return strings.Contains(probe, "*") }) {
		t.Fatal("no probe with a star was seen")
	}
	for _, probe := range sent {
		for _, command := range []string{"rm " + probe, "rm '" + probe + "'", `rm "` + probe + `"`} {
			if file := otherFile(command); file != "" {
				t.Errorf("%q would match the file %s", command, file)
			}
		}
	}
}
