package discover

import (
	"context"
	"html"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check"
	"assay/internal/scanner/check/oracle"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/page/diff"
	"assay/internal/scanner/phase"
)

const (
	// These bound the inputs of one form that are followed, the pages on which each is looked for, and those on which it is tested.
	maxStoredInputs, maxNearPages, maxUsingPages = 6, 6, 2
	// maxTimedPages bounds those that are timed, for a value that shows on none.
	maxTimedPages = 3
	// upsetting is malformed in a string, an LDAP filter, XML and a template.
	upsetting = `'")({{*}}${*}<%=*%>{%*%}`
)

// PendingStored gives a unit for each request that may replace a value which another page then uses. Those that
// create records are left out, since a probe among them could break or slow a page for good.
func (p *Phase) PendingStored() []phase.Unit {
	var units []phase.Unit
	for i, route := range p.surface.Routes {
		key := "stored " + strconv.Itoa(i)
		if p.state.PartsDone[key] || p.target.Config.DryRun || route.NotTested != "" || p.capped[i] ||
			!route.MayWrite() || route.SignIn || route.Deletes() || oracle.OnlyReads(route.Template) {
			continue
		}
		run := func(ctx context.Context) (func(), error) {
			env := p.target.CheckEnv(p.target.Users.Of(route.As))
			env.Surface = p.survey()
			r, err := p.testStored(ctx, env, route.Template)
			stop := phase.Interruption(ctx, err)
			return func() {
				p.state.Candidates.Add(r.found)
				p.state.PartsDone[key] = stop == nil
			}, stop
		}
		units = append(units, phase.Unit{
			Run: phase.Repeating(gate.RepeatProbes, run), GiveUp: func(error) { p.state.PartsDone[key] = true }, UsesToken: route.Token != nil,
		})
	}
	return units
}

// use is a page whose reply follows the value that an input stored last.
type use struct {
	input endpoint.Input
	page  string
	// onlyEchoes is set when nothing else of the page changed.
	onlyEchoes bool
}

func (p *Phase) testStored(ctx context.Context, env check.Env, form endpoint.Template) (all taskResult, _ error) {
	uses, err := p.findUses(ctx, env, form)
	if err != nil {
		return all, err
	}
	for _, u := range uses {
		form.UsedAt = u.page
		s, err := check.Screen(ctx, env, form, u.input)
		if err != nil {
			return all, err
		}
		r := &taskResult{checks: slices.DeleteFunc(slices.Clone(p.target.Checks), func(c check.Check) bool {
			return c.Input == nil || p.target.UnmetNeed(c) != "" || (u.onlyEchoes && !c.InEchoes) || (c.Applies != nil && !c.Applies(form, u.input))
		})}
		p.runInputChecks(ctx, env, r, s)
		if all.found = append(all.found, r.found...); r.interruption(ctx) != nil {
			return all, r.interruption(ctx)
		}
	}
	return all, nil
}

// findUses stores an upsetting value through each input, and compares the nearest pages with how they are before and after.
func (p *Phase) findUses(ctx context.Context, env check.Env, form endpoint.Template) ([]use, error) {
	inputs := slices.DeleteFunc(slices.Clone(form.Inputs), func(in endpoint.Input) bool {
		return !isParameter(in) || in.IsName() || in.In == endpoint.Path || form.Value(in) == form.Label
	})
	if inputs = inputs[:min(len(inputs), maxStoredInputs)]; len(inputs) == 0 {
		return nil, nil
	}
	working, err := env.SendProbe(ctx, form)
	if err != nil || working.Reply.Status >= http.StatusBadRequest || working.Reply.Status == http.StatusCreated {
		return nil, err
	}
	pages := env.Surface.PagesNear(form, maxNearPages)
	if to := working.Location(); to != nil && strings.HasSuffix(form.Origin(), "://"+to.Host) {
		pages = append(pages, to.String())
	}
	pages = slices.DeleteFunc(check.Distinct(append(pages, form.Control.Page)), func(page string) bool { return page == "" })
	before, err := readPages(ctx, env, pages)
	if err != nil {
		return nil, err
	}
	marker, upset := env.FreshMarker(), make([][]diff.Content, len(inputs))
	for i, in := range inputs {
		if _, err = env.Send(ctx, form.With(in, form.Value(in)+marker+upsetting)); err == nil {
			upset[i], err = readPages(ctx, env, pages)
		}
		if err != nil {
			break
		}
	}
	if failure := gate.Undo(ctx, env.Sender, form.Request()); err != nil || failure != nil {
		return nil, check.Gravest(err, failure)
	}
	after, err := readPages(ctx, env, pages)
	if err != nil {
		return nil, err
	}
	var uses []use
	for i, in := range inputs {
		var own []use
		for n, page := range pages {
			if u, follows := compareStored(before[n], upset[i][n], after[n], form.Value(in), marker); follows {
				u.input, u.page = in, page
				own = append(own, u)
			}
		}
		if len(own) == 0 && env.Mode != spec.Quick {
			if own, err = p.findLateUse(ctx, env, check.Claim{Template: form, Input: in}, pages); err != nil {
				return nil, err
			}
		}
		echoes := slices.DeleteFunc(slices.Clone(own), func(u use) bool { return !u.onlyEchoes })
		own = append(slices.DeleteFunc(own, func(u use) bool { return u.onlyEchoes }), echoes...)
		uses = append(uses, own[:min(len(own), maxUsingPages)]...)
	}
	return uses, nil
}

// findLateUse stores values that ask for a delay, and gives the first page that is late after one. It stores the working value again.
func (p *Phase) findLateUse(ctx context.Context, env check.Env, claim check.Claim, pages []string) (uses []use, err error) {
	defer func() { err = check.Gravest(err, gate.Undo(ctx, env.Sender, claim.Template.Request())) }()
	for _, c := range p.target.Checks {
		if c.Waits == nil {
			continue
		}
		for _, value := range c.Waits(env, claim) {
			stored, err := env.Send(ctx, claim.Probe(value))
			if err != nil || stored.Reply.Status >= http.StatusBadRequest {
				return nil, err
			}
			for _, page := range pages[:min(len(pages), maxTimedPages)] {
				read, err := env.SendProbe(ctx, check.Page(page))
				if phase.Interruption(ctx, err) != nil {
					return nil, err
				} else if err == nil && oracle.IsLate(read.Reply, 0) {
					return []use{{input: claim.Input, page: page}}, nil
				}
			}
		}
	}
	return nil, nil
}

// compareStored reports whether a page changed with the stored value, and changed back.
func compareStored(before, upset, after diff.Content, value, marker string) (_ use, follows bool) {
	noise := diff.NoiseBetween(before, after)
	for fragment := range after {
		if strings.Contains(strings.ToLower(fragment.Text), marker) {
			return use{}, false
		}
	}
	before, upset = before.Without(noise), upset.Without(noise)
	losesResult := slices.ContainsFunc(before.Minus(upset).InOrder(), func(f diff.Fragment) bool {
		return !strings.Contains(strings.ToLower(html.UnescapeString(f.Text)), strings.ToLower(value))
	})
	return use{onlyEchoes: before.SameButForEchoes(upset, marker) && !losesResult}, len(before.Minus(upset))+len(upset.Minus(before)) > 0
}

// readPages leaves out the content of a page that is held or fails.
func readPages(ctx context.Context, env check.Env, pages []string) ([]diff.Content, error) {
	contents := make([]diff.Content, len(pages))
	for i, page := range pages {
		read, err := env.SendProbe(ctx, check.Page(page))
		if phase.Interruption(ctx, err) != nil {
			return nil, err
		} else if err == nil {
			contents[i] = diff.ContentOf(read.Reply)
		}
	}
	return contents, nil
}
