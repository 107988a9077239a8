package discover

import (
	"net/http"
	"strings"

	"assay/internal/scanner/check"
	"assay/internal/scanner/page/errorpage"
)

// reaction has a bit for each way in which the screening moved the application. It is 0 where that is not known.
type reaction uint16

func reactionOf(s *check.Screening) (r reaction) {
	quoted := s.Quoted.Text()
	for bit, shown := range []bool{
		true, s.Reflected, s.ValueMatters, s.QuoteMatters,
		strings.Contains(quoted, check.Quotes+s.Marker), strings.Contains(quoted, `"`+s.Marker), strings.Contains(quoted, `'&quot;`+s.Marker),
		s.Marked.IsRedirect(), s.Marked.Status >= http.StatusInternalServerError, s.Quoted.Status >= http.StatusInternalServerError,
		s.Marked.Status != s.Quoted.Status, len(errorpage.Phrases(s.Quoted)) > len(errorpage.Phrases(s.Baseline)),
	} {
		if shown {
			r |= 1 << bit
		}
	}
	return r
}

func (r reaction) covers(other reaction) bool { return other&^r == 0 }

// planRepeats finds, for each input, the plainest request of its screen that has it too. Beside
// further parameters the input is screened, and gets the checks again only if it reacts in a new way.
func (p *Phase) planRepeats() {
	p.plainest = map[int]int{}
	alike := map[string][]int{}
	for i, t := range p.tasks {
		if t.onRoute() && t.number != wholeRoute && isParameter(t.input) && p.isRunnable(t) && !p.surface.Routes[t.route].MayWrite() {
			route := p.surface.Routes[t.route]
			key := strings.Join([]string{route.Script(), route.As, string(t.input.In), t.input.Name}, "\n")
			alike[key] = append(alike[key], i)
		}
	}
	for _, tasks := range alike {
		for _, i := range tasks {
			plainest := i
			for _, other := range tasks {
				if other != i && p.surface.Routes[p.tasks[plainest].route].Extends(p.surface.Routes[p.tasks[other].route], p.tasks[i].input) {
					plainest = other
				}
			}
			if plainest != i {
				p.plainest[i] = plainest
			}
		}
	}
}

// awaitsPlainest reports whether a task must wait to be compared with another.
func (p *Phase) awaitsPlainest(index int) bool {
	plainest, repeats := p.plainest[index]
	return repeats && !p.state.TasksDone.has(plainest)
}

// knownReaction gives the reaction with which a task's input has been tested on the plainest request.
func (p *Phase) knownReaction(index int) reaction {
	if plainest, repeats := p.plainest[index]; repeats {
		return p.state.Reactions[plainest]
	}
	return 0
}

// recordReaction gives an input that reacted as before the result that it had then.
func (p *Phase) recordReaction(index int, r *taskResult) {
	t := p.tasks[index]
	gaps := p.state.Gaps[inputKey(t.route, t.number)]
	switch delete(p.state.Reactions, index); {
	case r.judged.refusal != nil || r.reaction == 0:
	case r.repeated:
		plainest := p.tasks[p.plainest[index]]
		p.setGaps(t.route, t.number, p.state.Gaps[inputKey(plainest.route, plainest.number)])
	case isParameter(t.input) && !hasIncomplete(gaps):
		p.state.Reactions[index] = r.reaction
	}
}

func hasIncomplete(gaps []Gap) bool {
	_, found := check.Find(gaps, func(g Gap) bool { return g.Incomplete })
	return found
}
