package crawl

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"

	"assay/internal/scanner/endpoint/pathshape"
)

// triesAtOnce keeps second tries from crowding the target as the first ones did.
const triesAtOnce = 4

// stage orders the visits that wait. Each stage may bring what a later one needs.
type stage int

const (
	operationsWithIDs stage = iota
	// firstJobs show the calls that an application begins with, and so bring ids.
	firstJobs
	// operationsWithExamples go with their examples, and may yet bring ids for the rest.
	operationsWithExamples
	updates
	secondTries
	// laterJobs are slow, and must not use up the time of the operations above.
	laterJobs
	guesses
	siblings
	deletions
	// unneeded jobs are of pages that no script has shown to need one.
	unneeded
)

// turn is a waiting visit's place in line. Visits of one turn make up a level.
type turn struct {
	stage stage
	rank  int
}

func (t turn) compare(other turn) int {
	return cmp.Or(cmp.Compare(t.stage, other.stage), cmp.Compare(t.rank, other.rank))
}

func (v Visit) waits() bool {
	if p := v.purpose(); p != toRead {
		return p == toBrowse || p == toTryPaths || p == toCompareCode || p == toReadAgain
	}
	return v.Refusal == "" && !v.Start && (len(v.Dependencies.IDInputs) > 0 || v.deletes())
}

// postpone keeps the best of the waiting visits that would do the same.
func (s *State) postpone(link Visit) {
	place := link.variant()
	if link.Browse {
		if place = link.jobKey(); s.Browsing.covers(link) {
			return
		}
	} else if link.deletes() && len(link.Dependencies.IDInputs) == 0 && strings.Contains(link.Route, pathshape.Variable) {
		// Each query that the link carries along would cost another record.
		place = hash("deletion", link.RouteKey(), link.Operation, link.bodyKey(), settingsOf(link.Template).commands().String())
	}
	link.Depth = s.Depth + 1
	switch old, known := s.Waiting[place]; {
	case known && compareWaiting(link, old) < 0:
		s.bytes -= old.size()
	case known:
		return
	case len(s.Waiting) >= 4*s.Limits.Pages || !s.hasRoom(link.size()):
		s.Notes.Capped = true
		return
	}
	s.Waiting[place] = link
	s.bytes += link.size()
}

// compareWaiting has a deletion name the last record, since the other routes are tested on the first.
func compareWaiting(a, b Visit) int {
	if a.deletes() && a.Path() != b.Path() {
		return cmp.Or(cmp.Compare(len(b.Path()), len(a.Path())), cmp.Compare(b.Path(), a.Path()))
	} else if a.deletes() && a.variant() == b.variant() && a.URL != b.URL {
		return compareVisits(b, a)
	}
	return cmp.Or(cmp.Compare(a.Depth, b.Depth), compareVisits(a, b))
}

func (s *State) turnOf(v Visit) turn {
	variables, jobs := strings.Count(v.Route, pathshape.Variable), firstJobs
	if s.Spent[toBrowse] > jobsAtOnce {
		jobs = laterJobs
	}
	switch {
	case v.Browse && !s.Browsing.needs(v):
		return turn{stage: unneeded}
	case v.Browse && v.Job.Shell:
		return turn{stage: jobs}
	case v.Browse:
		return turn{jobs, 1}
	case v.purpose() == toTryPaths:
		return turn{stage: guesses}
	case v.Again:
		return turn{stage: secondTries}
	case v.purpose() == toCompareCode:
		return turn{stage: siblings}
	case v.deletes():
		// A record goes before the one that holds it.
		return turn{deletions, -variables}
	case v.Method == http.MethodPut || v.Method == http.MethodPatch:
		return turn{stage: updates}
	case s.IDs.suffice(v):
		return turn{stage: operationsWithIDs}
	default:
		return turn{operationsWithExamples, variables}
	}
}

// release makes a level of the waiting visits whose turn it is, and reports
// whether there were any. The crawl goes on from their depth.
func (s *State) release() bool {
	first, places := turn{stage: unneeded}, []uint64(nil)
	for place, visit := range s.Waiting {
		switch t := s.turnOf(visit); t.compare(first) {
		case -1:
			first, places = t, []uint64{place}
		case 0:
			places = append(places, place)
		}
	}
	s.Round++
	if first.stage > guesses && s.tryNames() {
		return true
	}
	if first.stage == unneeded {
		s.bytes -= totalSize(slices.Collect(maps.Values(s.Waiting)))
		clear(s.Waiting)
		return false
	}
	slices.SortFunc(places, func(a, b uint64) int {
		return cmp.Or(cmp.Compare(s.Waiting[a].Depth, s.Waiting[b].Depth), compareVisits(s.Waiting[a], s.Waiting[b]), cmp.Compare(a, b))
	})
	s.Depth = s.Waiting[places[0]].Depth
	var creators map[string]Route
	if first.stage == deletions {
		creators = s.creators()
	}
	for _, place := range places {
		visit := s.Waiting[place]
		if visit.Browse && len(s.Level) >= s.Browsing.batchSize() || visit.Again && len(s.Level) >= triesAtOnce {
			break
		}
		delete(s.Waiting, place)
		s.bytes -= visit.size()
		switch visit.purpose() {
		case toBrowse:
			s.admitJob(visit)
		case toReadAgain:
			s.admit(visit)
		case toTryPaths:
			s.admitPathTrial(visit)
		default:
			s.admit(s.IDs.fillIDs(visit, creators))
		}
	}
	return true
}
