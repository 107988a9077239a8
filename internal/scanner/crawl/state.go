package crawl

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
)

// State is everything a crawl has learned, and can be saved as JSON at any
// time. It keeps no reply. It is not safe for concurrent use.
type State struct {
	Limits Limits `json:"limits"`
	Depth  int    `json:"depth"`
	// Round counts the levels. Unlike Depth, it never falls.
	Round int `json:"round"`
	// Level holds the visits of the current depth that are not yet recorded.
	Level map[int]Visit `json:"level"`
	// Next holds the first few links of each variant for the next depth.
	Next map[uint64][]Visit `json:"next"`
	// Waiting holds the visits that are made when the links have run out.
	Waiting  map[uint64]Visit `json:"waiting"`
	Seen     map[uint64]bool  `json:"seen"`
	Samples  map[uint64]int   `json:"samples"`
	Variants map[uint64]int   `json:"variants"`
	// Structures counts those that each variant's replies have shown.
	Structures map[uint64]int `json:"structures"`
	// Routes has the best request of each template, and Screens those that showed another screen.
	Routes  map[string]Route `json:"routes"`
	Screens map[uint64]Route `json:"screens"`
	// StartKey is the start URL's key in Routes.
	StartKey string `json:"start_key"`
	// Admitted counts all visits, Unsure the guesses and resources among them, and Spent those that only serve the crawl.
	Admitted int             `json:"admitted"`
	Unsure   int             `json:"unsure"`
	Spent    map[purpose]int `json:"spent"`

	// Shells gives the round in which each content hash of a shell was first read.
	Shells   map[uint64]int    `json:"shells"`
	Families map[uint64]Family `json:"families"`
	IDs      KnownIDs          `json:"ids"`
	Values   KnownValues       `json:"values"`
	Browsing Browsing          `json:"browsing"`
	Names    KnownNames        `json:"names"`
	Notes    Notes             `json:"notes"`

	// bytes is the size of the visits and routes above.
	bytes int
}

// NewState begins a crawl at the given visits, the first of which is the start URL.
func NewState(limits Limits, seeds []Visit) *State {
	s := emptyState()
	s.Limits, s.Depth = limits, -1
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
	for len(s.Level) == 0 {
		if len(s.Next) > 0 {
			s.advance()
		} else if !s.release() {
			s.settle()
			break
		}
	}
	return slices.Sorted(maps.Keys(s.Level))
}

// Record takes in what a visit of the current level gave.
func (s *State) Record(id int, page Page) {
	visit := s.Level[id]
	delete(s.Level, id)
	s.bytes -= visit.size()
	page = s.withNewCodeOnly(visit, page)
	s.Notes.merge(page.Notes)
	s.IDs.learn(visit, page.ids, s.Round)
	s.Values.learn(visit, page.listed)
	s.Browsing.learn(visit, page)
	s.Names.learn(page)
	s.compareSibling(visit, page.structure)
	s.countStructure(visit, page)
	if page.Route != nil {
		s.keep(visit.key(), *page.Route)
	}
	if visit.Again && len(page.Notes.Unanswered) == 0 {
		s.withdrawUnanswered(visit.Path())
	}
	if s.isShellCopy(visit, page.Route) {
		return
	}
	for _, link := range page.Links {
		s.offer(link)
	}
}

// unread gives the visits that have yet to be made.
func (s *State) unread() []Visit {
	next := slices.Concat(slices.Collect(maps.Values(s.Next))...)
	return slices.AppendSeq(slices.AppendSeq(next, maps.Values(s.Level)), maps.Values(s.Waiting))
}

// Abandon ends the crawl early. Routes that were seen but not read are listed with the reason.
func (s *State) Abandon(reason string) {
	unread := s.unread()
	clear(s.Level)
	clear(s.Next)
	clear(s.Waiting)
	s.Limits.Tried = 0
	for _, visit := range unread {
		s.bytes -= visit.size()
		if visit.Browse {
			s.Notes.merge(unbrowsed(visit, ""))
			// Tracing a screen costs far less than working its controls.
			s.Notes.merge(Notes{ClientRoutes: visit.clientRoute()})
		} else if visit.Source == Linked && visit.purpose() == toRead {
			s.keep(visit.key(), visit.untested(cmp.Or(visit.Refusal, reason)))
		}
	}
	s.settle()
}

// Done estimates the finished share of the crawl.
func (s *State) Done() float64 {
	return float64(s.Admitted-len(s.Level)) / float64(max(1, s.Admitted+len(s.Next)+len(s.Waiting)))
}

// withdrawUnanswered drops the complaint about a path, unless another of its pages is still without a reply.
func (s *State) withdrawUnanswered(path string) {
	for _, route := range s.Routes {
		if route.Baseline.Status == 0 && route.Method == http.MethodGet && route.Path() == path {
			return
		}
	}
	s.Notes.Unanswered = slices.DeleteFunc(s.Notes.Unanswered, func(noted string) bool { return noted == path })
}

// settle withdraws the complaints about tokens that a later request overcame.
func (s *State) settle() {
	if len(s.Notes.TokenRefused) == 0 {
		return
	}
	stillRefused := map[string]bool{}
	for _, route := range s.Routes {
		stillRefused[route.Path()] = stillRefused[route.Path()] || route.NotTested != ""
	}
	s.Notes.TokenRefused = slices.DeleteFunc(s.Notes.TokenRefused, func(path string) bool { return !stillRefused[path] })
}

func (s *State) keep(key string, route Route) {
	route.Depth, route.Start = s.Depth, key == s.StartKey
	switch old, known := s.Routes[key]; {
	case known && compareRoutes(route, old) < 0:
		s.bytes -= sizeOf(old.Template)
		s.keepScreen(key, old)
	case known:
		s.keepScreen(key, route)
		return
	case len(s.Routes) >= 2*s.Limits.Pages || !s.hasRoom(sizeOf(route.Template)):
		s.Notes.Capped = true
		return
	}
	s.Routes[key] = route
	s.bytes += sizeOf(route.Template)
}
