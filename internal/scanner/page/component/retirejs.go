package component

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"assay/internal/platform/textfile"
)

// MaxFileBytes is several times the size of RetireJS's own largest file.
const MaxFileBytes = 16 << 20

// Summary says what was taken from a file.
type Summary struct {
	Components int `json:"components"`
	Flaws      int `json:"flaws"`
	Patterns   int `json:"patterns"`
	// Unusable names the component of each pattern that Go cannot compile, such as one with a backreference.
	Unusable []string `json:"unusable_patterns"`
}

type retireComponent struct {
	Vulnerabilities []retireFlaw
	// The extractors func and ast need a script to be run or parsed, and are not read.
	Extractors struct {
		URI, Filename, Filecontent, Filecontentreplace []string
		Hashes                                         map[string]string
	}
}

type retireRange struct {
	AtOrAbove, Below string
	Excludes         []string
}

// retireFlaw has one range or, as in jsrepository-master.json, a list of them.
type retireFlaw struct {
	retireRange
	Ranges            []retireRange
	Severity, Summary string
	Identifiers       struct {
		CVE               []string
		GithubID, Summary string
	}
}

// ReadRetireJS reads a repository in RetireJS's format. Its errors follow the file's name in a sentence.
func ReadRetireJS(content []byte) (Table, Summary, error) {
	summary := Summary{Unusable: []string{}}
	entries, err := retireEntries(content)
	if err != nil {
		return nil, summary, err
	}
	var table Table
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		c, err := readComponent(name, entries[name], &summary)
		if err != nil {
			return nil, summary, fmt.Errorf("is not in RetireJS's format: in the component %.60q, %w", name, err)
		}
		if len(c.Flaws) > 0 && len(c.files)+len(c.addresses)+len(c.contents)+len(c.hashes) > 0 {
			table, summary.Components, summary.Flaws = append(table, c), summary.Components+1, summary.Flaws+len(c.Flaws)
		}
	}
	if len(table) == 0 {
		return nil, summary, errors.New("has no component with both vulnerabilities and usable extractors, as RetireJS's jsrepository.json has")
	}
	return table, summary, nil
}

func retireEntries(content []byte) (entries map[string]json.RawMessage, _ error) {
	if len(content) > MaxFileBytes {
		return nil, fmt.Errorf("is larger than %d MB", MaxFileBytes>>20)
	}
	text, err := textfile.Decode(content)
	if err != nil {
		return nil, err
	}
	err = json.Unmarshal([]byte(text), &entries)
	if syntax, malformed := errors.AsType[*json.SyntaxError](err); malformed {
		return nil, fmt.Errorf("is not JSON: line %d: %w", 1+strings.Count(text[:min(int(syntax.Offset), len(text))], "\n"), err)
	}
	if advisories, isCombined := entries["advisories"]; isCombined && err == nil {
		entries = nil
		err = json.Unmarshal(advisories, &entries)
	}
	if err != nil {
		return nil, errors.New("is not in RetireJS's format, which is an object with a member for each component")
	}
	return entries, nil
}

func readComponent(name string, entry json.RawMessage, summary *Summary) (Component, error) {
	var given retireComponent
	if wrong, isWrong := errors.AsType[*json.UnmarshalTypeError](json.Unmarshal(entry, &given)); isWrong {
		field := strings.ReplaceAll(wrong.Field, "retireRange.", "")
		return Component{}, fmt.Errorf("%s cannot be a JSON %s", cmp.Or(field, "the whole entry"), wrong.Value)
	}
	c := Component{Name: strings.ToLower(strings.TrimSpace(name)), hashes: given.Extractors.Hashes}
	for i, flaw := range given.Vulnerabilities {
		flaws, err := flaw.read()
		if err != nil {
			return c, fmt.Errorf("vulnerabilities[%d] %w", i, err)
		}
		c.Flaws = append(c.Flaws, flaws...)
	}
	if len(c.Flaws) == 0 {
		return c, nil
	}
	add := func(to *[]pattern, expression, template string) {
		p, err := newPattern(strings.ReplaceAll(expression, "§§version§§", `[0-9][0-9.a-z_\-]+`), template)
		if err != nil || p.NumSubexp() == 0 {
			summary.Unusable = append(summary.Unusable, c.Name)
			return
		}
		*to, summary.Patterns = append(*to, p), summary.Patterns+1
	}
	for _, expression := range given.Extractors.Filename {
		add(&c.files, "^(?:"+expression+")$", "${1}")
	}
	for _, expression := range given.Extractors.URI {
		add(&c.addresses, expression, "${1}")
	}
	for _, expression := range given.Extractors.Filecontent {
		add(&c.contents, expression, "${1}")
	}
	for _, substitution := range given.Extractors.Filecontentreplace {
		parts := substitutionSyntax.FindStringSubmatch(substitution)
		if parts == nil {
			return c, errors.New("a filecontentreplace is not written as /search/replacement/")
		}
		add(&c.contents, parts[1], groupReference.ReplaceAllString(parts[2], "$${$1}"))
	}
	return c, nil
}

var (
	substitutionSyntax = regexp.MustCompile(`^/(.*[^\\])/([^/]+)/$`)
	groupReference     = regexp.MustCompile(`\$(\d)`)
	versionSyntax      = regexp.MustCompile(`^\d[\w.-]*$`)
)

func (f retireFlaw) read() (flaws []Flaw, _ error) {
	id := cmp.Or(f.Identifiers.GithubID, f.Identifiers.Summary, f.Summary, "a flaw with no name")
	if id = fmt.Sprintf("%.60s", strings.Join(strings.Fields(id), " ")); len(f.Identifiers.CVE) > 0 {
		id = f.Identifiers.CVE[0]
	}
	if len(f.Ranges) == 0 {
		f.Ranges = []retireRange{f.retireRange}
	}
	for _, r := range f.Ranges {
		switch {
		case !versionSyntax.MatchString(r.Below):
			return nil, fmt.Errorf("needs a version such as 1.2.3 in below, and has %.40q", r.Below)
		case r.AtOrAbove != "" && !versionSyntax.MatchString(r.AtOrAbove):
			return nil, fmt.Errorf("needs a version such as 1.2.3 in atOrAbove, and has %.40q", r.AtOrAbove)
		}
		severity := strings.ToLower(strings.TrimSpace(f.Severity))
		flaws = append(flaws, Flaw{ID: id, From: r.AtOrAbove, Below: r.Below, Excludes: r.Excludes, Severity: severity})
	}
	return flaws, nil
}
