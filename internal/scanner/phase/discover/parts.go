package discover

import (
	"context"

	"assay/internal/scanner/check"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/phase"
)

// part is a unit of discovery that a check has named for itself.
type part struct {
	check check.Check
	name  string
}

func (p part) key() string { return p.check.ID + " " + p.name }

func (p *Phase) partEnv() check.Env {
	env := p.target.CheckEnv(p.target.Users[0])
	env.Surface = p.survey()
	return env
}

func (p *Phase) planParts() {
	for _, c := range p.target.Checks {
		if c.Parts == nil || p.target.UnmetNeed(c) != "" {
			continue
		}
		err := p.target.Recover(func() error {
			for _, name := range c.Parts(p.partEnv()) {
				p.parts = append(p.parts, part{c, name})
			}
			return nil
		})
		if err != nil {
			p.state.Tallies.Count(c.ID, err)
		}
	}
}

func (p *Phase) pendingParts(last bool) []phase.Unit {
	var units, next []phase.Unit
	for _, part := range p.parts {
		switch {
		case part.check.Last != last || p.state.PartsDone[part.key()]:
		case !part.check.InTurn:
			units = append(units, p.partUnit(part))
		case next == nil:
			next = []phase.Unit{p.partUnit(part)}
		}
	}
	if len(units) == 0 {
		return next
	}
	return units
}

func (p *Phase) partUnit(part part) phase.Unit {
	finish := func(err error) {
		p.state.Tallies.Count(part.check.ID, err)
		p.state.PartsDone[part.key()] = true
	}
	run := func(ctx context.Context) (func(), error) {
		found, err := part.check.Part(ctx, p.partEnv(), part.name)
		stop := phase.Interruption(ctx, err)
		return func() {
			p.state.Candidates.Add(found)
			if stop == nil && !p.triesAgain(part.key(), gate.IsLate(err)) {
				finish(err)
			}
		}, stop
	}
	if !part.check.Needs.Browser {
		run = phase.Repeating(gate.RepeatPages, run)
	}
	run = p.target.RedoneAfterOutage(p.target.ThenCheckHealth(p.target.Config.Target, run))
	return phase.Unit{Run: run, GiveUp: finish, Exclusive: phase.IsExclusive(part.check), UsesBrowser: part.check.Needs.Browser}
}
