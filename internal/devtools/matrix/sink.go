//go:build unix

package matrix

import (
	"bytes"
	"embed"
	"io/fs"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
)

//go:embed sinks
var sinkFiles embed.FS

// language is one file of sinks. Its engines and values hold for the sinks that name none.
type language struct {
	// Check is the one that must report the flaw, or Also another of its class. Share is how often the language is drawn.
	Check, Also     string
	Share           int
	Engines, Values []string
	Sinks           []sink
	Filters         []filter
	// Exploits are whole values, in which VALUE stands for the working one. An exploit works if the output holds
	// the secret, or if it has GUESS and the output tells the secret from another word there.
	Exploits []string
}

// sink is a place in an interpreter's text.
type sink struct {
	Name    string
	Engines []string
	// Values are the application's own. Of the usual two, the first matches a record and the second none.
	Values []string
	// Flawed has @ for the value. Guard is a test of the value that does not suffice.
	Flawed string
	Guard  *regexp.Regexp
	// The twin gives the engine Sound with the value beside it. Or it uses Flawed, for the values that are Allowed.
	Sound   string
	Allowed *regexp.Regexp
	// Also is a further check whose finding is true of this sink.
	Also string
	// Document is set when the value is a whole XML document.
	Document bool
}

// filter replaces what Pattern matches, in one pass.
type filter struct {
	Name    string
	Pattern *regexp.Regexp
	With    string
}

func readLanguages() ([]*language, error) {
	names, err := fs.Glob(sinkFiles, "sinks/*.yaml")
	if err != nil {
		return nil, err
	}
	var languages []*language
	for _, name := range names {
		content, err := sinkFiles.ReadFile(name)
		if err != nil {
			return nil, err
		}
		l, decoder := &language{Values: []string{"grace", "nobody"}}, yaml.NewDecoder(bytes.NewReader(content))
		decoder.KnownFields(true)
		if err := decoder.Decode(l); err != nil {
			return nil, err
		}
		for i := range l.Sinks {
			s := &l.Sinks[i]
			if s.Engines == nil {
				s.Engines = l.Engines
			}
			if s.Values == nil {
				s.Values = l.Values
			}
		}
		languages = append(languages, l)
	}
	return languages, nil
}

// job gives what the engine runs for a value, or false if the application refuses the value.
func (s sink) job(engine, value string, flawed bool) (job, bool) {
	switch {
	case s.Guard != nil && !s.Guard.MatchString(value), !flawed && s.Allowed != nil && !s.Allowed.MatchString(value):
		return job{}, false
	case flawed || s.Allowed != nil:
		return job{Engine: engine, Source: strings.ReplaceAll(s.Flawed, "@", value)}, true
	case engine == htmlEngine:
		return job{Engine: engine, Source: strings.ReplaceAll(s.Flawed, "@", "{{.}}"), Value: &value}, true
	case s.Sound == "@":
		return job{Engine: engine, Source: value, Value: &value}, true
	default:
		return job{Engine: engine, Source: s.Sound, Value: &value}, true
	}
}
