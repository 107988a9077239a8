// Package component recognises front-end libraries, and knows which of their versions have published flaws.
package component

import (
	"crypto/sha1"
	"encoding/hex"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"assay/internal/scanner/page/prefilter"
)

// Table is a list of components. Nil is an empty one.
type Table []Component

// Component is a library, with the ways to read its version.
type Component struct {
	// Name is in lower case.
	Name  string
	Flaws []Flaw

	// files match a whole file name, addresses a part of a URL, and contents a part of a script.
	files, addresses, contents []pattern
	// hashes give the version of a script by its SHA-1.
	hashes map[string]string
}

// Flaw is published for a range of versions.
type Flaw struct {
	// ID is a CVE's, if the flaw has one.
	ID string
	// From may be empty. Below is the first version without the flaw.
	From, Below string
	Excludes    []string
	// Severity is none, low, medium, high or critical, or else unknown.
	Severity string
	// Code is text that a flawed script holds, and Patch text that only a mended one does. Either may be empty.
	Code, Patch string
}

// pattern finds a version, which its template takes from a match.
type pattern struct {
	*regexp.Regexp
	template string
	words    prefilter.Words
}

func newPattern(expression, template string) (pattern, error) {
	compiled, err := regexp.Compile(expression)
	if err != nil {
		return pattern{}, err
	}
	return pattern{compiled, template, prefilter.WordsOf(compiled)}, nil
}

// Sighting is one version of a component.
type Sighting struct {
	Name, Version string
	// Written is the version with any ending that it had, such as a vendor's.
	Written string
	// InContent is set when the script says so itself, and not only its address.
	InContent bool
}

// maxMatches bounds the versions that one pattern reads from one script.
const maxMatches = 5

func (c Component) sightings(patterns []pattern, text, folded string, inContent bool) (found []Sighting) {
	for _, p := range patterns {
		if !p.words.AnyIn(folded) {
			continue
		}
		for _, match := range p.FindAllStringSubmatchIndex(text, maxMatches) {
			written := strings.TrimSuffix(string(p.ExpandString(nil, p.template, text, match)), ".min")
			// An address with fewer than three numbers may stand for the latest of a series.
			if version, numbers := cleanVersion(written); numbers >= 3 || inContent && numbers == 2 {
				found = append(found, Sighting{c.Name, version, written, inContent})
			}
		}
	}
	return found
}

// InAddress judges a script that cannot be read.
func (t Table) InAddress(address string) (found []Sighting) {
	at, err := url.Parse(address)
	if err != nil {
		return nil
	}
	bare := at.Scheme + "://" + at.Host + at.Path
	for _, c := range t {
		found = append(found, c.sightings(c.addresses, bare, prefilter.Fold(bare), false)...)
	}
	return distinct(append(found, t.inFileName(at)...))
}

func (t Table) inFileName(at *url.URL) (found []Sighting) {
	name := path.Base(at.Path)
	for _, c := range t {
		found = append(found, c.sightings(c.files, name, prefilter.Fold(name), false)...)
	}
	return found
}

// InScript judges a script by its content, and by its file's name for a component of which that says nothing. The address may be empty.
func (t Table) InScript(address, script string) (found []Sighting) {
	script = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(script)
	folded, sum := prefilter.Fold(script), sha1.Sum([]byte(script))
	for _, c := range t {
		found = append(found, c.sightings(c.contents, script, folded, true)...)
		if version, known := c.hashes[hex.EncodeToString(sum[:])]; known {
			found = append(found, Sighting{c.Name, version, version, true})
		}
	}
	if at, err := url.Parse(address); err == nil {
		found = append(found, slices.DeleteFunc(t.inFileName(at), func(named Sighting) bool {
			return slices.ContainsFunc(found, func(s Sighting) bool { return s.Name == named.Name })
		})...)
	}
	return distinct(found)
}

func distinct(all []Sighting) (kept []Sighting) {
	for _, s := range all {
		if !slices.Contains(kept, s) {
			kept = append(kept, s)
		}
	}
	return kept
}

// Knows reports whether the table has a component.
func (t Table) Knows(name string) bool {
	return slices.ContainsFunc(t, func(c Component) bool { return c.Name == name })
}

// FlawsOf gives the flaws of a sighting, each once. The script is "" if it was not read.
func (t Table) FlawsOf(s Sighting, script string) (flaws []Flaw) {
	for _, c := range t {
		for _, flaw := range c.Flaws {
			isListed := func(known Flaw) bool { return known.ID == flaw.ID }
			if c.Name == s.Name && flaw.affects(s) && flaw.isIn(script) && !slices.ContainsFunc(flaws, isListed) {
				flaws = append(flaws, flaw)
			}
		}
	}
	return flaws
}

func (f Flaw) affects(s Sighting) bool {
	isReached := f.From == "" || compareVersions(s.Version, f.From) >= 0
	return isReached && compareVersions(s.Version, f.Below) < 0 && !slices.Contains(f.Excludes, s.Written)
}

func (f Flaw) isIn(script string) bool {
	return script == "" || strings.Contains(script, f.Code) && (f.Patch == "" || !strings.Contains(script, f.Patch))
}
