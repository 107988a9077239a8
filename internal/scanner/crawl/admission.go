package crawl

import (
	"maps"
	"slices"
)

// offer puts a link in line for the next level, or lets it wait.
func (s *State) offer(link Visit) {
	if s.Seen[link.identity()] {
		return
	}
	if link.waits() {
		s.postpone(link)
		return
	}
	if s.isFoldedSibling(link) {
		s.offerForItsCode(link)
		return
	}
	variant := link.variant()
	if s.Samples[variant] >= s.mostSamples(link) {
		return
	}
	inLine, known := s.Next[variant]
	if (!known && len(s.Next) >= 4*s.Limits.Pages) || !s.hasRoom(link.size()) {
		s.Notes.Capped = s.Notes.Capped || (!known && link.purpose() == toRead)
		return
	}
	// Of two ways to one request, the first in order stays.
	identity := link.identity()
	if same := slices.IndexFunc(inLine, func(v Visit) bool { return v.URL == link.URL && v.identity() == identity }); same >= 0 {
		if compareVisits(inLine[same], link) <= 0 {
			return
		}
		s.bytes -= inLine[same].size()
		inLine = slices.Delete(inLine, same, same+1)
	}
	at, _ := slices.BinarySearchFunc(inLine, link, compareVisits)
	inLine = slices.Insert(inLine, at, link)
	kept := min(len(inLine), s.mostSamples(link))
	s.Next[variant] = inLine[:kept]
	s.bytes += link.size() - totalSize(inLine[kept:])
}

// advance admits the next level. Routes not seen before go first, so that
// further samples of known ones cannot use up the page limit.
func (s *State) advance() {
	s.Depth++
	s.Round++
	links := slices.Concat(slices.Collect(maps.Values(s.Next))...)
	clear(s.Next)
	s.bytes -= totalSize(links)
	slices.SortFunc(links, compareVisits)
	var again []int
	// A variant's first samples are read alone, since they may show that opening it makes a draft.
	isNew := map[uint64]bool{}
	for _, link := range links {
		isNew[link.variant()] = s.Samples[link.variant()] == 0
	}
	for i, link := range links {
		if link.purpose() == toRead && s.Variants[hash(link.key())] == 0 {
			s.admit(link)
		} else {
			again = append(again, i)
		}
	}
	var unwanted []Visit
	for _, i := range again {
		link := links[i]
		variant := link.variant()
		if link.purpose() == toRead && link.Refusal == "" &&
			(!s.wantsSample(link) || (isNew[variant] && s.Samples[variant] >= s.Limits.Samples)) {
			unwanted = append(unwanted, link)
		} else {
			s.admit(link)
		}
	}
	// The samples that are about to be read may earn more.
	beingRead := map[uint64]bool{}
	for _, visit := range s.Level {
		beingRead[visit.variant()] = len(unwanted) > 0 && s.Depth < s.Limits.Depth
	}
	for _, link := range unwanted {
		if beingRead[link.variant()] {
			s.offer(link)
		} else if !s.Seen[link.identity()] {
			s.Seen[tooMany(link.variant())] = true
		}
	}
}

func (s *State) admit(link Visit) {
	if link.purpose() != toRead {
		s.admitAuxiliary(link)
		return
	}
	key := link.key()
	variants, samples := s.Variants[hash(key)], s.Samples[link.variant()]
	switch {
	case link.Refusal != "":
		s.Seen[link.identity()] = true
		if !link.Unproven {
			s.Seen[link.refused()] = true
		}
		s.keep(key, link.untested(link.Refusal))
	case !s.wantsSample(link) || s.Seen[link.identity()] || s.Seen[link.refused()]:
	case samples == 0 && s.repeatsPairs(link):
	case samples == 0 && (variants >= s.Limits.Variants || s.hasEnoughCombinations(link)):
		s.Notes.Folded = addNotes(s.Notes.Folded, link.Route)
	case s.holdsBackSibling(link):
	case s.Depth > s.Limits.Depth || s.isOverPageLimit(link):
		s.Notes.Capped = s.Notes.Capped || variants == 0
	default:
		if samples == 0 {
			s.Variants[hash(key)]++
			s.countCombination(link)
		}
		if link.Source != Linked {
			s.Unsure++
		}
		s.countSibling(link)
		s.countSample(link)
		s.enter(link)
	}
}

// admitAuxiliary admits a visit that only serves the crawl. An asset is left out
// if its address was read as a page.
func (s *State) admitAuxiliary(link Visit) {
	p := link.purpose()
	repeats := s.Seen[link.identity()] || s.Seen[link.refused()] || (p == toFetchAsset && s.Seen[link.request()])
	if !repeats && s.Spent[p] < s.Limits.allowance(p) && s.Samples[link.variant()] < s.Limits.Samples {
		s.Spent[p]++
		s.enter(link)
	}
}

func (s *State) enter(link Visit) {
	s.Samples[link.variant()]++
	s.Seen[link.identity()] = true
	s.Level[s.Admitted] = link
	s.bytes += link.size()
	s.Admitted++
}

// isOverPageLimit does not let guesses and resources use up the share of the
// addresses that are sure, since operations and the browser's calls come late.
func (s *State) isOverPageLimit(link Visit) bool {
	if link.Source == Linked {
		return s.pagesRead()-s.Unsure >= s.Limits.Pages
	}
	return s.pagesRead() >= s.Limits.Pages
}

func (s *State) pagesRead() int {
	pages := s.Admitted
	for _, spent := range s.Spent {
		pages -= spent
	}
	return pages
}
