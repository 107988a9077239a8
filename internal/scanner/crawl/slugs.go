package crawl

import (
	"net/http"
	"regexp"
	"strings"

	"assay/internal/scanner/endpoint/pathshape"
)

// siblingSamples is how many siblings must answer alike before the rest are left unread.
const siblingSamples = 12

var slug = regexp.MustCompile(`^[\pL\d%]+(?:-[\pL\d%]+)+(?:\.html?)?$`)

// Family is the pages of one folder that are named by a title, as /blog/some-title
// is. No shape shows that they are one route; only their replies can.
type Family struct {
	Admitted  int    `json:"admitted"`
	Read      int    `json:"read"`
	Structure uint64 `json:"structure,omitempty"`
	// Codes counts the distinct codes of its pages, in a scan with a browser.
	Codes int `json:"codes,omitempty"`
	// Mixed is set when two pages answered differently, and Folded when one was left unread.
	Mixed  bool `json:"mixed,omitempty"`
	Folded bool `json:"folded,omitempty"`
}

// familyAt gives the family of a route's i-th segment, or 0. At the root, where
// /about-us is a page of its own, a title has at least three words.
func familyAt(origin string, segments []string, i int) uint64 {
	if !slug.MatchString(segments[i]) || (i == 1 && strings.Count(segments[i], "-") < 2) {
		return 0
	}
	return hash(origin) + hash(segments[:i]...)
}

func (v Visit) family() uint64 {
	if v.Method != http.MethodGet || len(v.Inputs) > 0 || v.Start || v.purpose() != toRead || !strings.Contains(v.Route, "-") {
		return 0
	}
	segments := strings.Split(strings.TrimSuffix(v.Route, "/"), "/")
	return familyAt(v.Origin(), segments, len(segments)-1)
}

func (s *State) isFoldedSibling(link Visit) bool {
	return link.Refusal == "" && s.Families[link.family()].Folded
}

func (s *State) countSibling(link Visit) {
	if id := link.family(); id != 0 {
		family := s.Families[id]
		family.Admitted++
		s.Families[id] = family
	}
}

// holdsBackSibling puts a link off while its family's samples are being read,
// and drops it if they were alike.
func (s *State) holdsBackSibling(link Visit) bool {
	id := link.family()
	family := s.Families[id]
	switch {
	case family.Mixed || family.Admitted < max(siblingSamples, s.Limits.Samples) || s.Depth >= s.Limits.Depth:
		return false
	case family.Read < family.Admitted:
		s.offer(link)
	default:
		family.Folded = true
		s.Families[id] = family
		s.offerForItsCode(link)
	}
	return true
}

// compareSibling takes a structure of 0 for a reply that resembles no other.
func (s *State) compareSibling(visit Visit, structure uint64) {
	id := visit.family()
	family, known := s.Families[id]
	if !known {
		return
	}
	family.Mixed = family.Mixed || structure == 0 || (family.Read > 0 && structure != family.Structure)
	family.Read, family.Structure = family.Read+1, max(family.Structure, structure)
	s.Families[id] = family
}

// folded gives a route with {id} in place of the titles of folded families.
func (s *State) folded(route Route) string {
	if route.OwnCode || !strings.Contains(route.Route, "-") {
		return route.Route
	}
	original, segments := strings.Split(route.Route, "/"), strings.Split(route.Route, "/")
	for i := range original {
		if s.Families[familyAt(route.Origin(), original, i)].Folded {
			segments[i] = pathshape.Variable
		}
	}
	return strings.Join(segments, "/")
}
