package scanner

import (
	"context"
	"slices"

	"assay/internal/scanner/check"
)

// part is a unit of discovery that a check has named for itself.
type part struct {
	check check.Check
	name  string
}

func (p part) key() string { return p.check.ID + " " + p.name }

func (s *Scan) partEnv() check.Env {
	env := s.checkEnv(s.users[0])
	env.Survey = s.survey()
	return env
}

func (s *Scan) planParts() {
	for _, c := range s.checks {
		if c.Parts == nil || s.unmetNeed(c) != "" {
			continue
		}
		err := s.recovering(func() error {
			for _, name := range c.Parts(s.partEnv()) {
				s.parts = append(s.parts, part{c, name})
			}
			return nil
		})
		if err != nil {
			s.count(c.ID, err)
		}
	}
}

func (s *Scan) pendingParts(last bool) []unit {
	var units []unit
	for _, p := range s.parts {
		if p.check.Last != last || s.state.PartsDone[p.key()] {
			continue
		}
		finish := func(err error) {
			s.count(p.check.ID, err)
			s.state.PartsDone[p.key()] = true
		}
		units = append(units, unit{alone: runsAlone(p.check), usesBrowser: p.check.Needs.Browser, giveUp: finish, run: func(ctx context.Context) (func(), error) {
			found, err := p.check.Part(ctx, s.partEnv(), p.name)
			if stop := interruption(ctx, err); stop != nil {
				return func() { s.addCandidates(found) }, stop
			}
			return func() {
				s.addCandidates(found)
				if !s.triesAgain(p.key(), err) {
					finish(err)
				}
			}, nil
		}})
	}
	return units
}

func runsAlone(c check.Check) bool {
	return slices.ContainsFunc(c.Kinds, func(k check.Kind) bool { return k.Alone })
}
