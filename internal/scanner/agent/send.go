package agent

import (
	"context"
	"net/http"
	"slices"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/agent/validate"
	"assay/internal/scanner/crawl"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/endpoint/placeholder"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/page/sanitize"
)

// mostGuesses keeps a scan's agents from locking anyone out, or trying a list of passwords.
const mostGuesses = 3

// admit builds a request that a model wrote, and has the gate judge it before its values are validated.
func (u *toolCall) admit(request validate.Request) (endpoint.Template, error) {
	t, err := u.build(request)
	if err != nil {
		return t, err
	}
	as, sample := u.sample(t)
	if refusal := as.Decline(sample); refusal != nil {
		return t, refusal
	}
	return t, u.checkValues(t)
}

func (u *toolCall) build(request validate.Request) (endpoint.Template, error) {
	if request.As == u.Env.User.Name {
		request.As = ""
	}
	if _, known := u.Env.As(request.As); !known && request.As != "" && request.As != spec.Anonymous {
		return endpoint.Template{}, invalidf("there is no user %.60q", request.As)
	}
	t, err := request.Template(u.Env.Target, u.templates())
	if err != nil {
		return t, invalid{err}
	}
	return validate.Marked(t, u.givenValues(t)), nil
}

func (u *toolCall) checkValues(t endpoint.Template) error {
	if err := validate.Values(t, u.givenValues(t)); err != nil {
		return invalid{err}
	}
	return nil
}

// sampleID stands for a value that a step has yet to save.
const sampleID = "1"

// sample gives a request as it will be once its placeholders are filled, and the gate that will judge it.
func (u *toolCall) sample(t endpoint.Template) (*gate.Gate, endpoint.Request) {
	values := map[string]placeholder.Value{placeholder.Fresh: {Text: u.Env.FreshMarker()}}
	for _, name := range placeholder.Names(t) {
		if name != placeholder.Fresh {
			values[name] = placeholder.Value{Text: sampleID}
		}
	}
	filled, _ := placeholder.Fill(t, values, nil) // Every name has a value.
	as, _ := u.Env.As(t.As)
	return as.User.Gate, filled.Request()
}

// namesSaved reports whether a request holds a value that an earlier one saves.
func namesSaved(t endpoint.Template) bool {
	return slices.ContainsFunc(placeholder.Names(t), func(name string) bool { return placeholder.CanSave(name) && name != placeholder.Nth })
}

// givenValues are those that the user's test data and the application's own forms hold.
func (u *toolCall) givenValues(t endpoint.Template) []string {
	var values []string
	for _, datum := range u.Env.TestData {
		if !datum.Secret {
			values = append(values, datum.Value)
		}
	}
	for _, other := range u.templates() {
		if other.RouteKey() == t.RouteKey() {
			for _, in := range other.Parameters() {
				values = append(values, other.Value(in))
			}
		}
	}
	return values
}

func (u *toolCall) fill(t endpoint.Template) (endpoint.Template, error) {
	filled, err := placeholder.Fill(t, map[string]placeholder.Value{placeholder.Fresh: {Text: u.Env.FreshMarker()}}, u.Env.TestData)
	if err != nil {
		return t, invalid{err}
	}
	return filled, nil
}

func (u *toolCall) send(ctx context.Context, in validate.Request) (string, error) {
	written, err := u.admit(in)
	if err != nil {
		return "", err
	}
	t, err := u.fill(written)
	if err != nil {
		return "", err
	}
	request := t.Request()
	if validate.MayLogIn(written) {
		if !u.countGuess() {
			return "", invalidf("a scan's agents may send only %d requests that could count as a login", mostGuesses)
		}
		// A session that it opens must not take the place of a user's own.
		t.As, request.Probe = spec.Anonymous, true
	}
	exchange, err := u.Env.SendAs(ctx, t.As, request)
	if err != nil {
		return "", err
	}
	if status := exchange.Reply.Status; status != http.StatusNotFound && status != http.StatusMethodNotAllowed {
		u.mu.Lock()
		u.state.Requested[t.RouteKey()] = true
		u.mu.Unlock()
	}
	if u.Fetcher != nil && t.As == "" && validate.CanBeProbed(written) && exchange.Reply.Status < http.StatusBadRequest {
		page, err := u.Fetcher.Observed(ctx, t, exchange.Reply)
		if err != nil {
			return "", err
		}
		u.additions.Pages = append(u.additions.Pages, page)
	}
	return sanitize.Reply(u.cfg.Redactor, exchange.Reply), nil
}

func (u *toolCall) countGuess() bool {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.state.Guesses++
	return u.state.Guesses <= mostGuesses
}

// checkRequested refuses a claim about a route that has answered neither the crawl nor an agent.
func (u *toolCall) checkRequested(t endpoint.Template) error {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.state.Requested[t.RouteKey()] || slices.ContainsFunc(u.Env.Surface.Routes, func(r crawl.Route) bool {
		return r.NotTested == "" && r.RouteKey() == t.RouteKey()
	}) {
		return nil
	}
	return invalidf("%s %s has not been requested, or does not exist: send it first", t.Method, t.Route)
}
