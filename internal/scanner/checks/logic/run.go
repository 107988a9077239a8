package logic

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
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
	// barrier is set while its request must leave together with those of other runs.
	barrier *endpoint.Barrier
}

func newRun(env check.Env) *run {
	r := &run{env: env, values: map[string]placeholder.Value{placeholder.Fresh: {Text: env.FreshMarker()}}}
	r.setNth(1)
	return r
}

func (r *run) marker() string { return r.values[placeholder.Fresh].Text }

func (r *run) setNth(nth int) {
	r.values[placeholder.Nth] = placeholder.Value{Text: strconv.Itoa(nth), Number: true}
}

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
	request := t.Request()
	request.Barrier = r.barrier
	exchange, err := r.env.SendAs(ctx, t.As, request)
	return sent{exchange, t}, err
}

// refusedStep is the Unproved of a step of setup that the application did not accept.
type refusedStep struct {
	sent
	why error
}

func (e *refusedStep) Error() string { return e.why.Error() }

func (e *refusedStep) Unwrap() error { return e.why }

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
			return &refusedStep{done, unproved("%s %s in setup was refused as %s, with status %d%s",
				step.Method, step.Route, userName(step.As), done.Reply.Status, r.quote(done))}
		}
		if name := r.save(done, step.Save); name != "" {
			return unproved("the reply to %s %s in setup has no value to save as %.60q at %.60q%s",
				step.Method, step.Route, name, step.Save[name], r.quote(done))
		}
	}
	return nil
}

// save keeps values of a reply, and names the first that it lacks.
func (r *run) save(done sent, locators map[string]string) (missing string) {
	for _, name := range slices.Sorted(maps.Keys(locators)) {
		value, found := saved(done.Reply, locators[name])
		if !found || !placeholder.CanSave(name) || !r.mayShow(done.Reply, value.Text) {
			return cmp.Or(name, " ")
		}
		r.values[name] = value
	}
	return ""
}

// quote gives the start of a JSON reply, less its secrets, as the end of a message.
func (r *run) quote(done sent) string {
	if !json.Valid(done.Reply.Body) {
		return ""
	}
	shown := sanitize.Reply(r.env.User.Gate.Redactor(), done.Reply)
	return fmt.Sprintf("; it said %.200s", strings.Join(strings.Fields(shown[max(0, strings.IndexAny(shown, "{[")):]), " "))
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
