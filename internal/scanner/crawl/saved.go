package crawl

import (
	"encoding/json"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/endpoint"
)

// entryBytes is about what a visit or a route takes besides its text.
const entryBytes = 300

func emptyState() *State {
	return &State{
		Level: map[int]Visit{}, Next: map[uint64][]Visit{}, Waiting: map[uint64]Visit{}, Seen: map[uint64]bool{},
		Samples: map[uint64]int{}, Variants: map[uint64]int{}, Routes: map[string]Route{}, Spent: map[purpose]int{},
		Structures: map[uint64]int{}, Screens: map[uint64]Route{},
		Shells: map[uint64]int{}, Families: map[uint64]Family{}, IDs: KnownIDs{Read: map[string]KnownID{}, Created: map[string]KnownID{}},
		Values:   KnownValues{},
		Browsing: Browsing{Scripts: map[uint64]ScriptFacts{}, Covered: map[uint64]bool{}, Jobs: map[uint64]int{}},
	}
}

// UnmarshalJSON also reads a state that was saved without the later members and limits.
func (s *State) UnmarshalJSON(data []byte) error {
	type members State
	*s = *emptyState()
	if err := json.Unmarshal(data, (*members)(s)); err != nil {
		return err
	}
	for _, mode := range spec.Modes {
		if limits := LimitsFor(mode); (s.Limits.Bytes == 0 || s.Limits.Repeats == 0) && s.Limits.Pages == limits.Pages {
			s.Limits = limits
		}
	}
	s.bytes = totalSize(s.unread())
	for _, route := range s.Routes {
		s.bytes += sizeOf(route.Template)
	}
	for _, route := range s.Screens {
		s.bytes += sizeOf(route.Template)
	}
	return nil
}

// Bytes is about the size of the visits and routes that the state holds.
func (s *State) Bytes() int { return s.bytes }

func (s *State) hasRoom(size int) bool { return s.Limits.Bytes == 0 || s.bytes+size <= s.Limits.Bytes }

func sizeOf(t endpoint.Template) int {
	const inputBytes = 24
	size := entryBytes + len(t.URL) + len(t.Route) + len(t.Body) + len(t.Label) + len(t.Control.Page)
	for _, in := range t.Inputs {
		// A route's key repeats the names.
		size += inputBytes + 2*len(in.Name)
	}
	for name := range t.Header {
		size += len(name) + len(t.Header.Get(name))
	}
	if t.Wizard != nil {
		for _, step := range t.Wizard.Steps {
			size += sizeOf(step)
		}
	}
	return size
}

// Bytes is about the size of the route's request.
func (r Route) Bytes() int { return sizeOf(r.Template) }

func (v Visit) size() int {
	return sizeOf(v.Template) + len(v.Page) + len(v.Job.Fragment) + 8*len(v.Job.Parts) + v.Dependencies.Context.size()
}

func totalSize(visits []Visit) int {
	size := 0
	for _, visit := range visits {
		size += visit.size()
	}
	return size
}
