package crawl

import (
	"net/http"
	"slices"
	"strconv"
)

const (
	// fewSamples are read of every combination of parameters, in case the first id leads nowhere.
	fewSamples = 3
	// menuFactor widens the sample of a parameter's numbers, which may be the entries of a menu.
	menuFactor = 3
)

// mostSamples bounds the visits of a link's variant. A form that creates records is sent once.
func (s *State) mostSamples(link Visit) int {
	switch {
	case link.Adds:
		return 1
	case link.purpose() != toRead:
		return s.Limits.Samples
	case s.Seen[recombined(link.variant())]:
		return 1
	case link.Method == http.MethodGet:
		return max(s.Limits.Samples, s.Limits.Variants)
	default:
		return s.Limits.Samples
	}
}

// wantsSample reports whether another address of a variant is worth reading. Each structure that
// its replies have shown earns further samples, so screens are all read and like records are not.
func (s *State) wantsSample(link Visit) bool {
	variant := link.variant()
	read, earned := s.Samples[variant], s.Limits.Samples*max(1, s.Structures[variant])
	if read >= s.mostSamples(link) {
		return false
	}
	ids := link.queryIDs()
	if len(ids) == 0 {
		return read < earned
	}
	isMenu := s.Structures[headings(variant)] > 1 && read < menuFactor*s.Limits.Samples
	return read < min(fewSamples, earned) || isMenu || slices.ContainsFunc(ids, func(id queryID) bool {
		return !s.Seen[id.value] && s.Samples[id.parameter] < menuFactor*earned
	})
}

// headings is the entry in State.Structures that counts a variant's headings, and tooMany that in
// State.Seen of one with addresses left unread.
func headings(variant uint64) uint64 { return variant + 1 }

func tooMany(variant uint64) uint64 { return variant + 2 }

// recombined is the entry in State.Seen of a variant that brought no parameter or value of its own.
func recombined(variant uint64) uint64 { return variant + 3 }

// queryID identifies a parameter of a screen, and one value of it.
type queryID struct{ parameter, value uint64 }

func (v Visit) queryIDs() (ids []queryID) {
	if v.Method != http.MethodGet {
		return nil
	}
	all := settingsOf(v.Template)
	for _, each := range all.only(setting.isID) {
		parameter := hash("id", v.Origin(), v.Route, all.commands().String(), each.name)
		ids = append(ids, queryID{parameter, parameter + hash(each.value)})
	}
	return ids
}

func (s *State) countSample(link Visit) {
	for _, id := range link.queryIDs() {
		if !s.Seen[id.value] {
			s.Seen[id.value] = true
			s.Samples[id.parameter]++
		}
	}
}

// countStructure notes what a sample's reply looked like.
func (s *State) countStructure(visit Visit, page Page) {
	if page.structure == 0 || page.Route == nil || visit.purpose() != toRead || !visit.varies() {
		return
	}
	variant := visit.variant()
	for counter, shown := range map[uint64]uint64{variant: page.structure, headings(variant): page.Route.Heading} {
		if seen := counter + hash("shown", strconv.FormatUint(shown, 16)); !s.Seen[seen] {
			s.Seen[seen] = true
			s.Structures[counter]++
		}
	}
	if most := s.mostSamples(visit); most > s.Limits.Samples && s.Samples[variant] >= most && s.Limits.Samples*s.Structures[variant] > most {
		s.Notes.Folded = addNotes(s.Notes.Folded, visit.Route)
	}
}
