package crawl

// The pages of a folded family are one route to the server, but one may have a script of its own. So if the
// family's pages have scripts, the rest are read late in the crawl, and kept only if their code is new.

// countCode notes the code of a family's page, and reports whether it is new.
func (s *State) countCode(id, code uint64) bool {
	family, known := s.Families[id]
	if !known || code == 0 || s.Seen[id+code] {
		return false
	}
	s.Seen[id+code] = true
	family.Codes++
	s.Families[id] = family
	return true
}

// mayHaveNewCode is false for a family without scripts, and for one whose every page seems to have other ones.
func (s *State) mayHaveNewCode(id uint64) bool {
	codes := s.Families[id].Codes
	return codes > 0 && codes < framesPerSample*s.Limits.Samples
}

// offerForItsCode takes a link that folding leaves unread.
func (s *State) offerForItsCode(link Visit) {
	if link.Family = link.family(); s.mayHaveNewCode(link.Family) {
		s.offer(link)
	}
}

// withNewCodeOnly reduces a page that was read for its code to its links to further siblings, unless that code is new.
func (s *State) withNewCodeOnly(visit Visit, page Page) Page {
	if visit.Family == 0 {
		s.countCode(visit.family(), page.code)
		return page
	}
	if s.mayHaveNewCode(visit.Family) && s.countCode(visit.Family, page.code) && page.Route != nil {
		page.Route.OwnCode = true
		return page
	}
	var rest Page
	for _, link := range page.Links {
		if link.family() == visit.Family {
			rest.Links = append(rest.Links, link)
		}
	}
	return rest
}
