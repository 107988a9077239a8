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
	// maxDepth is the longest chain of controls that is activated again to reach one that it revealed.
	maxDepth = 4
	// maxReloads bounds the cost of controls that leave the page, or remove each other.
	maxReloads = 15
	// maxAfterForm bounds the controls that are worked on the pages that answer forms. Such
	// a page often has a job of its own, and later jobs go on where this one stopped.
	maxAfterForm = 8
)

// exploration is the state of one Explore.
type exploration struct {
	*tab
	queue controlQueue
	// startURL is the page's address once it had loaded, and currentURL is the present one.
	startURL, currentURL string
	// present are the controls that the document has now, and path is what was activated to reveal them.
	present []control
	path    []uint64
	reloads int
	// isAnswer is set while the document is one that answered a form, and afterForm counts the controls taken from such.
	isAnswer  bool
	afterForm int
}

func (t *tab) explore(ctx context.Context, explore browser.Explore) error {
	e := &exploration{tab: t, queue: newControlQueue(explore.Skip)}
	if err := e.scroll(ctx); err != nil {
		return err
	}
	if err := e.refreshControls(ctx); err != nil {
		return err
	}
	e.startURL = e.currentURL
	if !t.gate.Lifted(endpoint.Request{Method: http.MethodGet, URL: e.startURL}) {
		t.keepCookies()
		t.traffic.cookies.closed.Store(true)
	}
	if err := e.discoverDelegates(ctx); err != nil {
		return err
	}
	left := explore.MaxControls
	if left <= 0 {
		left = defaultControls
	}
	for left > 0 {
		next, found := e.queue.take(e.present, e.startURL)
		if !found {
			break
		}
		if e.declines(next) {
			continue
		}
		if e.queue.isInInertPalette(next.control) {
			e.record.addControl(next.id)
			continue
		}
		if next.inAnswer {
			if e.afterForm++; e.afterForm > maxAfterForm {
				continue
			}
		}
		reached, err := e.reach(ctx, next)
		if reached && err == nil {
			left--
			e.record.addControl(next.id)
			before := e.record.count() + len(e.queue.known)
			err = e.activate(ctx, next)
			e.queue.noteOutcome(next.control, e.record.count()+len(e.queue.known) > before)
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
	if err := e.waitUntilIdle(ctx, afterControl); err != nil {
		return err
	}
	return e.snapshot(ctx)
}

// discoverDelegates adds the controls for which only the whole document listens.
func (e *exploration) discoverDelegates(ctx context.Context) error {
	e.traffic.setCause(cause{stayOnPage: true, dropMessages: true})
	e.activity.forget()
	heard, err := call[bool](ctx, e.tab, "discoverDelegates")
	if !heard {
		return fatal(err)
	}
	if err := e.waitUntilIdle(ctx, afterControl); err != nil {
		return err
	}
	return e.refreshControls(ctx)
}

// refreshControls lists the controls of the document as it is, and puts new ones in the queue.
func (e *exploration) refreshControls(ctx context.Context) (err error) {
	if e.currentURL, err = call[string](ctx, e.tab, "address"); fatal(err) != nil {
		return err
	}
	if e.present, err = call[[]control](ctx, e.tab, "controls"); fatal(err) != nil {
		return err
	}
	identify(e.present)
	if len(e.path) <= maxDepth {
		e.queue.add(e.present, queuedControl{page: e.currentURL, path: e.path, inAnswer: e.isAnswer})
	}
	return nil
}

func (e *exploration) declines(next queuedControl) bool {
	texts := append([]string{next.Label}, next.Hints...)
	if next.Link != "" && e.decline(next.Link, append(routeWords(next.Link), next.Label)) != nil {
		return true
	}
	return e.decline(next.page, append(texts, routeWords(next.page)...)) != nil
}

func (e *exploration) has(id uint64) bool { return indexOf(e.present, id) >= 0 }

// reach brings a control back into the document, by the cheapest way that works.
func (e *exploration) reach(ctx context.Context, next queuedControl) (bool, error) {
	arrived := func() bool { return e.has(next.id) && (e.currentURL == next.page || e.currentURL == e.startURL) }
	if arrived() {
		if next.InDialog || !slices.ContainsFunc(e.present, func(c control) bool { return c.InDialog && c.Visible }) {
			return true, nil
		}
		if err := e.do(ctx, "dismiss"); err != nil || arrived() {
			return true, err
		}
	}
	// Going back to another document could send a form again.
	if e.currentURL != e.startURL && e.traffic.cause().stayOnPage {
		e.path = nil
		e.traffic.setCause(cause{stayOnPage: true, dropMessages: e.traffic.cause().dropMessages})
		if err := e.do(ctx, "back"); err != nil || arrived() {
			return true, err
		}
	}
	if e.currentURL == e.startURL && len(next.path) > 0 && e.has(next.path[0]) {
		if err := e.replayPath(ctx, next.path); err != nil || e.has(next.id) {
			return true, err
		}
	}
	if e.reloads++; e.reloads > maxReloads {
		return false, nil
	}
	e.path, e.isAnswer = nil, false
	if err := e.load(ctx, e.opened); err != nil {
		return false, err
	}
	if err := e.refreshControls(ctx); err != nil || e.has(next.id) {
		return true, err
	}
	if err := e.discoverDelegates(ctx); err != nil || e.has(next.id) {
		return true, err
	}
	err := e.replayPath(ctx, next.path)
	return e.has(next.id), err
}

func (e *exploration) replayPath(ctx context.Context, path []uint64) error {
	for i, id := range path {
		if index := indexOf(e.present, id); index >= 0 {
			// The same control may say something else this time.
			if again := (queuedControl{control: e.present[index], page: e.currentURL, path: path[:i]}); !e.declines(again) {
				if err := e.activate(ctx, again); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// activate clicks or fills a control that is present, and records what came of it.
func (e *exploration) activate(ctx context.Context, next queuedControl) error {
	e.path = append(slices.Clone(next.path), next.id)
	e.traffic.setCause(cause{label: next.Label, stayOnPage: true, dropMessages: !e.maySendMessages(e.currentURL, next.control)})
	if err := e.do(ctx, "activate", indexOf(e.present, next.id)); err != nil {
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
	if err := e.waitUntilIdle(ctx, afterControl); err != nil {
		return err
	}
	e.isAnswer = e.isAnswer || name == "activate" && !e.traffic.cause().stayOnPage
	return e.refreshControls(ctx)
}
