package chromium

import (
	"context"
	"net/http"
	"slices"

	"assay/internal/scanner/browser"
	"assay/internal/scanner/endpoint"
)

const (
	defaultControls = 40
	// maxDepth is the longest chain of controls that is worked again to reach one that it revealed.
	maxDepth = 4
	// maxReloads bounds the cost of controls that leave the page, or remove each other.
	maxReloads = 15
)

// exploration is the state of one Explore.
type exploration struct {
	*tab
	agenda agenda
	// home is the page's address once it had loaded, and here is the present one.
	home, here string
	// present are the controls that the document has now, and trail is what was worked to reveal them.
	present []control
	trail   []uint64
	reloads int
}

func (t *tab) explore(ctx context.Context, explore browser.Explore) error {
	e := &exploration{tab: t, agenda: newAgenda(explore.Skip)}
	if err := e.scroll(ctx); err != nil {
		return err
	}
	if err := e.look(ctx); err != nil {
		return err
	}
	e.home = e.here
	if !t.gate.Lifted(endpoint.Request{Method: http.MethodGet, URL: e.home}) {
		t.keepCookies()
		t.traffic.cookies.closed.Store(true)
	}
	left := explore.MaxControls
	if left <= 0 {
		left = defaultControls
	}
	for left > 0 {
		next, found := e.agenda.take(e.present, e.home)
		if !found {
			break
		}
		if e.declines(next) {
			continue
		}
		reached, err := e.reach(ctx, next)
		if reached && err == nil {
			left--
			e.record.addControl(next.id)
			err = e.work(ctx, next)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (e *exploration) scroll(ctx context.Context) error {
	moved, err := call[bool](ctx, e.tab, "scroll")
	if !moved {
		return fatal(err)
	}
	if err := e.settle(ctx, afterControl); err != nil {
		return err
	}
	return e.snapshot(ctx)
}

// look lists the controls of the document as it is, and puts new ones on the agenda.
func (e *exploration) look(ctx context.Context) (err error) {
	if e.here, err = call[string](ctx, e.tab, "address"); fatal(err) != nil {
		return err
	}
	if e.present, err = call[[]control](ctx, e.tab, "controls"); fatal(err) != nil {
		return err
	}
	identify(e.present)
	if len(e.trail) <= maxDepth {
		e.agenda.add(e.present, e.here, e.trail)
	}
	return nil
}

func (e *exploration) declines(next task) bool {
	texts := append([]string{next.Label}, next.Hints...)
	if next.Link != "" && e.decline(next.Link, append(routeWords(next.Link), next.Label)) != nil {
		return true
	}
	return e.decline(next.page, append(texts, routeWords(next.page)...)) != nil
}

func (e *exploration) has(id uint64) bool { return indexOf(e.present, id) >= 0 }

// reach brings a control back into the document, by the cheapest way that works.
func (e *exploration) reach(ctx context.Context, next task) (bool, error) {
	arrived := func() bool { return e.has(next.id) && (e.here == next.page || e.here == e.home) }
	if arrived() {
		if next.InDialog || !slices.ContainsFunc(e.present, func(c control) bool { return c.InDialog && c.Visible }) {
			return true, nil
		}
		if err := e.do(ctx, "dismiss"); err != nil || arrived() {
			return true, err
		}
	}
	// Going back to another document could send a form again.
	if e.here != e.home && e.traffic.cause().stay {
		e.trail = nil
		e.traffic.setCause(cause{stay: true, mute: e.traffic.cause().mute})
		if err := e.do(ctx, "back"); err != nil || arrived() {
			return true, err
		}
	}
	if e.here == e.home && len(next.trail) > 0 && e.has(next.trail[0]) {
		if err := e.retrace(ctx, next.trail); err != nil || e.has(next.id) {
			return true, err
		}
	}
	if e.reloads++; e.reloads > maxReloads {
		return false, nil
	}
	e.trail = nil
	if err := e.load(ctx, e.opened); err != nil {
		return false, err
	}
	if err := e.look(ctx); err != nil || e.has(next.id) {
		return true, err
	}
	err := e.retrace(ctx, next.trail)
	return e.has(next.id), err
}

func (e *exploration) retrace(ctx context.Context, trail []uint64) error {
	for i, id := range trail {
		if index := indexOf(e.present, id); index >= 0 {
			// The same control may say something else this time.
			if again := (task{control: e.present[index], page: e.here, trail: trail[:i]}); !e.declines(again) {
				if err := e.work(ctx, again); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// work works a control that is present, and records what came of it.
func (e *exploration) work(ctx context.Context, next task) error {
	e.trail = append(slices.Clone(next.trail), next.id)
	e.traffic.setCause(cause{label: next.Label, stay: true, mute: !e.maySpeak(e.here, next.control)})
	if err := e.do(ctx, "work", indexOf(e.present, next.id)); err != nil {
		return err
	}
	return e.snapshot(ctx)
}

// do runs a command that may change the page, and looks at the outcome.
func (e *exploration) do(ctx context.Context, name string, args ...any) error {
	e.activity.forget()
	if _, err := call[none](ctx, e.tab, name, args...); fatal(err) != nil {
		return err
	}
	if err := e.settle(ctx, afterControl); err != nil {
		return err
	}
	return e.look(ctx)
}
