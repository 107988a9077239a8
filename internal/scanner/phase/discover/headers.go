package discover

import (
	"context"
	"fmt"
	"strings"
	"sync"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/phase"
)

// headerGroup is a route's common headers. Most pages read none, which one screening of them all can show.
// Cookies have no group, since a page may read one only while another has its value.
type headerGroup struct {
	inputs []endpoint.Input

	mu sync.Mutex
	// screening is nil unless it showed that none is read. It is dropped when the last of the inputs has taken it.
	screening *check.Screening
	taken     int
	// outages and period say when it was made: a later outage or login voids it.
	outages, period int
}

type headerGroups map[int]*headerGroup

// add gives the group of a task, or nil for one that is not of a common header.
func (groups headerGroups) add(t task) *headerGroup {
	if !t.onRoute() || !t.input.IsCommonHeader() {
		return nil
	}
	if groups[t.route] == nil {
		groups[t.route] = &headerGroup{}
	}
	groups[t.route].inputs = append(groups[t.route].inputs, t.input)
	return groups[t.route]
}

// screen gives an input the group's screening if that showed nothing, and else its own.
// The first header's probes then go to them all at once.
func (g *headerGroup) screen(ctx context.Context, env check.Env, u *phase.User, template endpoint.Template,
	in endpoint.Input) (*check.Screening, *controlledSender, error) {
	if g != nil && len(g.inputs) > 1 && !template.MayWrite() && !template.SignIn {
		if shared := g.take(ctx, env, u, template); shared != nil {
			own := *shared
			if own.Covered = in != g.inputs[0] && env.Mode != spec.Deep; own.Covered || env.Mode == spec.Deep {
				own.Claim.Template, own.Claim.Input = template, in
			}
			return &own, senderAfter(env, &own), nil
		}
	}
	return screen(ctx, env, template, in)
}

func (g *headerGroup) take(ctx context.Context, env check.Env, u *phase.User, template endpoint.Template) *check.Screening {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.taken == 0 {
		template.Together, g.outages, g.period = g.inputs, u.Gate.Outages(), u.Period()
		// After an error each input has its own screening, which meets that error or overcomes it.
		if s, _, err := screen(ctx, env, template, g.inputs[0]); err == nil && showsNothing(s) {
			g.screening = s
		}
	}
	shared := g.screening
	if g.taken++; g.taken >= len(g.inputs) {
		g.screening = nil
	}
	if g.outages != u.Gate.Outages() || (g.period != u.Period() && u.Keeper.LostDuring(g.period, u.Period())) {
		return nil
	}
	return shared
}

func showsNothing(s *check.Screening) bool {
	headers := strings.ToLower(fmt.Sprint(s.Marked.Header, s.Quoted.Header))
	return s.Inert() && s.Marked.Status == s.Baseline.Status && s.Quoted.Status == s.Baseline.Status &&
		!strings.Contains(headers, s.Marker) && !strings.Contains(strings.ToLower(s.Quoted.Text()), s.Marker)
}
