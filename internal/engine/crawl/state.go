package crawl

import (
	"cmp"
	"maps"
	"slices"

	"assay/internal/engine/surface"
)

// State is everything a crawl has learned, and can be saved as JSON at any
// time. It keeps no reply. It is not safe for concurrent use.
type State struct {
	Limits Limits `json:"limits"`
	Depth  int    `json:"depth"`
	// Level holds the visits of the current depth that are not yet recorded.
	Level map[int]Visit `json:"level"`
	// Next holds the first few links of each variant for the next depth.
	Next     map[uint64][]Visit `json:"next"`
	Seen     map[uint64]bool    `json:"seen"`
	Samples  map[uint64]int     `json:"samples"`
	Variants map[uint64]int     `json:"variants"`
	Routes   map[string]Route   `json:"routes"`
	// StartKey is the start URL's key in Routes.
	StartKey string `json:"start_key"`
	Admitted int    `json:"admitted"`
	Notes    Notes  `json:"notes"`
}

// Route is the best request found so far for one template.
type Route struct {
	surface.Template
	// NotTested gives the reason when the route must get no probe.
	NotTested string `json:"not_tested,omitempty"`
	Depth     int    `json:"depth"`
	Skeleton  uint64 `json:"skeleton,omitempty"`
	// Start marks the route of the start URL.
	Start bool `json:"start,omitempty"`
	// Denied is set when a linked address asked for a login.
	Denied    bool `json:"denied,omitempty"`
	LoginForm bool `json:"login_form,omitempty"`
	// Notice is set when the page only says that the site is down.
	Notice bool `json:"notice,omitempty"`
}

// NewState begins a crawl at the given visits, the first of which is the start URL.
func NewState(limits Limits, seeds []Visit) *State {
	s := &State{
		Limits: limits, Depth: -1, Level: map[int]Visit{}, Next: map[uint64][]Visit{}, Seen: map[uint64]bool{},
		Samples: map[uint64]int{}, Variants: map[uint64]int{}, Routes: map[string]Route{},
	}
	for i, seed := range seeds {
		if i == 0 {
			s.StartKey = seed.key()
		}
		s.offer(seed)
	}
	return s
}

// Pending gives the ids in Level, in order. Once a level is all recorded, it
// begins the next. The crawl is over when it gives none.
func (s *State) Pending() []int {
	for len(s.Level) == 0 && len(s.Next) > 0 {
		s.advance()
	}
	return slices.Sorted(maps.Keys(s.Level))
}

// Record takes in what a visit of the current level gave.
func (s *State) Record(id int, page Page) {
	visit := s.Level[id]
	delete(s.Level, id)
	s.Notes.merge(page.Notes)
	if page.Route != nil {
		s.keep(visit.key(), *page.Route)
	}
	for _, link := range page.Links {
		s.offer(link)
	}
}

// Abandon ends the crawl early. Routes that were seen but not read are listed with the reason.
func (s *State) Abandon(reason string) {
	unread := slices.Concat(append(slices.Collect(maps.Values(s.Next)), slices.Collect(maps.Values(s.Level)))...)
	for _, visit := range unread {
		if visit.Source == Linked {
			s.keep(visit.key(), Route{Template: visit.Template, NotTested: cmp.Or(visit.Refusal, reason)})
		}
	}
	clear(s.Level)
	clear(s.Next)
}

// Done estimates the finished share of the crawl.
func (s *State) Done() float64 {
	return float64(s.Admitted-len(s.Level)) / float64(max(1, s.Admitted+len(s.Next)))
}

func (s *State) offer(link Visit) {
	variant, identity := link.variant(), link.identity()
	if s.Seen[identity] || s.Samples[variant] >= s.Limits.Samples {
		return
	}
	waiting, known := s.Next[variant]
	if !known && len(s.Next) >= 4*s.Limits.Pages {
		s.Notes.Capped = true
		return
	}
	waiting = append(waiting, link)
	slices.SortFunc(waiting, compareVisits)
	waiting = slices.CompactFunc(waiting, func(a, b Visit) bool { return a.identity() == b.identity() })
	s.Next[variant] = waiting[:min(len(waiting), s.Limits.Samples)]
}

// advance admits the next level. Routes not seen before go first, so that
// further samples of known ones cannot use up the page limit.
func (s *State) advance() {
	s.Depth++
	links := slices.Concat(slices.Collect(maps.Values(s.Next))...)
	clear(s.Next)
	slices.SortFunc(links, compareVisits)
	var again []Visit
	for _, link := range links {
		if s.Variants[hash(link.key())] == 0 {
			s.admit(link)
		} else {
			again = append(again, link)
		}
	}
	for _, link := range again {
		s.admit(link)
	}
}

func (s *State) admit(link Visit) {
	key, variant := link.key(), link.variant()
	variants, samples := s.Variants[hash(key)], s.Samples[variant]
	switch {
	case link.Refusal != "":
		s.Seen[link.identity()] = true
		s.keep(key, Route{Template: link.Template, NotTested: link.Refusal})
	case samples >= s.Limits.Samples:
	case samples == 0 && variants >= s.Limits.Variants:
		s.Notes.Folded = addNotes(s.Notes.Folded, link.Route)
	case s.Depth > s.Limits.Depth || s.Admitted >= s.Limits.Pages:
		s.Notes.Capped = s.Notes.Capped || variants == 0
	default:
		if samples == 0 {
			s.Variants[hash(key)]++
		}
		s.Samples[variant]++
		s.Seen[link.identity()] = true
		s.Level[s.Admitted] = link
		s.Admitted++
	}
}

func (s *State) keep(key string, route Route) {
	route.Depth, route.Start = s.Depth, key == s.StartKey
	old, known := s.Routes[key]
	if (known && compareRoutes(route, old) < 0) || (!known && len(s.Routes) < 2*s.Limits.Pages) {
		s.Routes[key] = route
	}
}

// compareRoutes puts first the request that makes the better template: one
// that works, has values to vary, and was found early.
func compareRoutes(a, b Route) int {
	return cmp.Or(
		cmp.Compare(a.unfitness(), b.unfitness()), cmp.Compare(a.emptyValues(), b.emptyValues()), cmp.Compare(a.Depth, b.Depth),
		compareVisits(Visit{Template: a.Template}, Visit{Template: b.Template}),
	)
}

func (r Route) unfitness() int {
	if r.NotTested != "" {
		return 9
	}
	return r.Baseline.Status / 100
}

func (r Route) emptyValues() int {
	count := 0
	for _, in := range r.Inputs {
		if r.Value(in) == "" {
			count++
		}
	}
	return count
}
