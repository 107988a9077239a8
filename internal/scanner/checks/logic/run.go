package logic

import (
	"context"
	"net/http"
	"regexp"
	"strconv"
	"strings"

	"assay/internal/scanner/auth/monitor"
	"assay/internal/scanner/check"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/endpoint/placeholder"
	"assay/internal/scanner/lexicon"
	"assay/internal/scanner/page/diff"
	"assay/internal/scanner/page/sanitize"
)

// run is one pass through a sequence, with the values that it has saved.
type run struct {
	env    check.Env
	values map[string]placeholder.Value
}

func newRun(env check.Env) *run {
	return &run{env, map[string]placeholder.Value{placeholder.Fresh: {Text: env.FreshMarker()}}}
}

func (r *run) marker() string { return r.values[placeholder.Fresh].Text }

// sent is an exchange, with its template as it was filled.
type sent struct {
	check.Exchange
	template endpoint.Template
}

func (r *run) send(ctx context.Context, t endpoint.Template) (sent, error) {
	t, err := placeholder.Fill(t, r.values, r.env.TestData)
	if err != nil {
		return sent{}, Unproved(err.Error())
	}
	exchange, err := r.env.SendAs(ctx, t.As, t.Request())
	return sent{exchange, t}, err
}

// prepare sends the steps of setup, but for the one numbered omitted.
func (r *run) prepare(ctx context.Context, setup []Step, omitted int) error {
	for i, step := range setup {
		if i+1 == omitted {
			continue
		}
		done, err := r.send(ctx, step.Template)
		if err != nil {
			return err
		}
		if !accepted(done) {
			return unproved("step %d of setup was refused, with status %d", i+1, done.Reply.Status)
		}
		for name, locator := range step.Save {
			value, found := saved(done.Reply, locator)
			if !found || !placeholder.CanSave(name) || !r.mayShow(done.Reply, value.Text) {
				return unproved("the reply to step %d of setup has no value to save as %.60q at %.60q", i+1, name, locator)
			}
			r.values[name] = value
		}
	}
	return nil
}

// effect is what one action did.
type effect struct {
	sent
	before, after state
	// pageTexts is the observed page just before the action.
	pageTexts diff.Content
}

func (e effect) changed() bool { return e.before.text != e.after.text }

func (e effect) isNumeric() bool { return e.before.isNumber && e.after.isNumber }

func (e effect) delta() float64 { return e.after.number - e.before.number }

func (e effect) String() string {
	if !e.changed() {
		return "stayed " + e.before.String()
	}
	return "went from " + e.before.String() + " to " + e.after.String()
}

// act sends an action between two looks at the watched value.
func (r *run) act(ctx context.Context, s Sequence, action endpoint.Template) (e effect, err error) {
	if e.before, e.pageTexts, err = r.observe(ctx, s); err != nil {
		return e, err
	}
	if e.sent, err = r.send(ctx, action); err != nil {
		return e, err
	}
	if e.Reply.Status >= http.StatusInternalServerError {
		return e, unproved("the action met a server error, with status %d", e.Reply.Status)
	}
	e.after, _, err = r.observe(ctx, s)
	return e, err
}

// sendValid sends the whole sequence with no deviation.
func (r *run) sendValid(ctx context.Context, s Sequence) (effect, error) {
	if err := r.prepare(ctx, s.Setup, 0); err != nil {
		return effect{}, err
	}
	return r.act(ctx, s, s.Action)
}

// observe reads twice, so that neither a value that changes by itself nor a message that shows once can pass for state.
func (r *run) observe(ctx context.Context, s Sequence) (state, diff.Content, error) {
	var seen [2]sent
	for i := range seen {
		var err error
		if seen[i], err = r.send(ctx, s.Observe); err != nil {
			return state{}, nil, err
		}
		if status := seen[i].Reply.Status; status >= http.StatusMultipleChoices && status != http.StatusNotFound {
			return state{}, nil, unproved("observe was answered with status %d", status)
		}
	}
	now, earlier := watched(seen[1].Reply, s.Watch), watched(seen[0].Reply, s.Watch)
	if !r.mayShow(seen[1].Reply, now.text) {
		now = state{}
	} else if now != earlier {
		return now, nil, unproved("the watched value changes by itself")
	}
	pageTexts := textsOf(seen[1].Reply).Intersect(textsOf(seen[0].Reply))
	// Each run has a marker of its own.
	now.text = strings.ReplaceAll(now.text, r.marker(), r.env.Marker)
	return now, pageTexts, nil
}

// mayShow reports whether a model could see value in the reply. One that it could not is as good as
// absent, so that a sequence can neither tell it a secret nor carry one elsewhere.
func (r *run) mayShow(reply *endpoint.Response, value string) bool {
	return strings.Contains(sanitize.Reply(r.env.User.Gate.Redactor(), reply), strings.Join(strings.Fields(value), " "))
}

func accepted(s sent) bool {
	return s.Reply.Status < http.StatusBadRequest && !monitor.DemandsLogin(s.Request.URL, s.Reply)
}

var (
	variable = regexp.MustCompile(`[-−]?[$€£]?[\w+/=.-]*\d[\w+/=.-]*|[\w+/=-]{20,}`)
	refusal  = lexicon.MustPattern("checks", "action_rejected")
)

// textsOf gives what a reply says, apart from its numbers and ids.
func textsOf(reply *endpoint.Response) diff.Content {
	texts := diff.Content{{Text: strconv.Itoa(reply.Status)}: 0}
	for fragment := range diff.ContentOf(reply) {
		texts[diff.Fragment{Text: variable.ReplaceAllLiteralString(fragment.Text, "#")}] = 0
	}
	return texts
}

// answeredAlike reports whether the probe was accepted as the control was.
func answeredAlike(probe, control sent) bool {
	complaints := func(s sent) int {
		return len(refusal.FindAllString(s.Reply.Header.Get("Location")+" "+s.Reply.Text(), -1))
	}
	return accepted(probe) && probe.Reply.Status == control.Reply.Status && complaints(probe) <= complaints(control)
}
