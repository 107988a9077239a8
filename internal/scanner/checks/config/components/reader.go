package components

import (
	"context"
	"errors"
	"net/http"
	"slices"

	"assay/internal/scanner/check"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/page/component"
)

const (
	maxScripts = 60

	tooManyScripts check.Skipped = "The site has more scripts than are read. Check its build's list of packages."
	unreadable     check.Skipped = "A script was answered with an error, so its components are unknown. Test again when the site is steady."
)

// use is a component that a page loads.
type use struct {
	component.Sighting
	// address is the script's, or the page's own for a script within it.
	address string
	flaws   []component.Flaw
	// needsSupplied is set when the built-in table alone would have found no flaw.
	needsSupplied bool
}

// script is what one address gave.
type script struct {
	uses    []use
	imports []string
	err     error
}

// reader reads each script once.
type reader struct {
	env     check.Env
	table   component.Table
	scripts map[string]script
	fetched int
	// first is an address, without a query, that is read before the others. loadsFirst is set once a page has named it.
	first      string
	loadsFirst bool
}

func newReader(env check.Env) *reader {
	own, _ := component.BuiltIn()
	return &reader{env: env, table: slices.Concat(own, env.Components), scripts: map[string]script{}}
}

// page gives no Reply for an address that the scan may not test.
func (r *reader) page(ctx context.Context, address string) (check.Exchange, error) {
	page, err := r.env.SendProbe(ctx, check.Page(address))
	if _, refused := errors.AsType[*gate.RefusedError](err); refused {
		return check.Exchange{}, nil
	}
	return page, err
}

// usesOn reads a page's scripts and those that they import, until one has a use that is enough. That may be nil.
func (r *reader) usesOn(ctx context.Context, page check.Exchange, enough func(use) bool) (uses []use, failure error) {
	if page.Reply.Truncated {
		failure = check.CutOff
	}
	queue, inline := check.ScriptsOf(page)
	for _, text := range inline {
		uses = append(uses, r.judge(page.Request.URL, text, func(t component.Table) []component.Sighting { return t.InScript("", text) })...)
	}
	if i := slices.IndexFunc(queue, r.isFirst); i > 0 {
		queue[0], queue[i] = queue[i], queue[0]
	}
	for i := 0; i < len(queue) && (enough == nil || !slices.ContainsFunc(uses, enough)); i++ {
		s, known := r.scripts[queue[i]]
		if !known {
			s = r.read(ctx, queue[i])
			r.scripts[queue[i]] = s
		}
		if check.IsFatal(ctx, s.err) {
			return uses, s.err
		}
		r.loadsFirst = r.loadsFirst || r.isFirst(queue[i])
		uses, failure, queue = append(uses, s.uses...), check.Gravest(failure, s.err), check.Distinct(append(queue, s.imports...))
	}
	return uses, failure
}

func (r *reader) isFirst(address string) bool { return withoutQuery(address) == r.first }

// read judges a script that is out of scope by its address, and does not ask for it.
func (r *reader) read(ctx context.Context, address string) script {
	request := check.Page(address).Request()
	request.Probe, request.Large = true, true
	if r.env.User.Gate.Refusal(request) != nil {
		return script{uses: r.judge(address, "", func(t component.Table) []component.Sighting { return t.InAddress(address) })}
	}
	if r.fetched++; r.fetched > maxScripts {
		return script{err: tooManyScripts}
	}
	got, err := r.env.Send(ctx, request)
	switch {
	case err != nil:
		return script{err: err}
	case got.Reply.IsRedirect() && got.Location() != nil:
		return script{imports: []string{got.Location().String()}}
	case got.Reply.Status >= http.StatusInternalServerError:
		return script{err: unreadable}
	case got.Reply.Status != http.StatusOK || got.Reply.IsHTML() || len(got.Reply.Body) == 0:
		return script{}
	}
	text := got.Reply.Text()
	s := script{uses: r.judge(address, text, func(t component.Table) []component.Sighting { return t.InScript(address, text) })}
	if s.imports, _ = check.ScriptsOf(got); got.Reply.Truncated {
		s.err = check.CutOff
	}
	return s
}

func (r *reader) judge(address, text string, sightings func(component.Table) []component.Sighting) (uses []use) {
	own, _ := component.BuiltIn()
	for _, s := range sightings(r.table) {
		u := use{Sighting: s, address: address, flaws: r.table.FlawsOf(s, text)}
		u.needsSupplied = len(u.flaws) > 0 && len(r.env.Components) > 0 && (len(own.FlawsOf(s, text)) == 0 || !slices.Contains(sightings(own), s))
		uses = append(uses, u)
	}
	return uses
}
