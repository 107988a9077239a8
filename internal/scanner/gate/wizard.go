package gate

import (
	"context"
	"net/http"
	"net/url"
	"slices"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/lexicon"
	"assay/internal/scanner/page/diff"
	"assay/internal/scanner/page/formtoken"
)

// maxStepRedirects bounds the redirects between a step and the page of the next.
const maxStepRedirects = 3

// mayEndWizard reports whether req is a step that has not been seen to lead to another.
func mayEndWizard(req endpoint.Request) bool {
	req = req.Plain()
	u, err := parseTarget(req.URL)
	return err == nil && !req.Control.LeadsOn && parseRequest(req, u).movesOn()
}

// wizardState is what the gate knows of one later step since the steps before it were last sent.
type wizardState struct {
	tokens []string
	// worked is a reply to its working request in fresh state, and stale one in state that proved stale.
	worked, stale diff.Look
	// renews is set once a reply has brought new tokens, and spent when the latest then brought none.
	renews, spent bool
}

// mayBeStale reports whether a reply could be the application's answer to state that is no longer valid.
func (w *wizardState) mayBeStale(req endpoint.Request, resp *endpoint.Response) bool {
	look := diff.LookOf(req, resp)
	if w.worked.Status == 0 || !w.worked.IsReplacedBy(look) {
		return false
	}
	return req.Original == nil || w.spent || w.stale.SameOutline(look) || formtoken.IsRejection(resp.Body)
}

// sendLaterStep repeats the steps before req only when their state is missing, used up or stale, since each may leave a record.
func (g *Gate) sendLaterStep(ctx context.Context, req endpoint.Request, a admission) (*endpoint.Response, error) {
	// The state belongs to the session's cookies.
	req.Fresh = false
	key := wizardKey(req)
	var stale diff.Look
	if state := g.wizards[key]; state != nil && !req.Wizard.OneTime {
		before := *state
		resp, err := g.sendInState(ctx, req, a, state)
		if err != nil || !before.mayBeStale(req, resp) {
			return resp, err
		}
		stale = diff.LookOf(req, resp)
	}
	page, err := g.repeatSteps(ctx, req.Wizard.Steps)
	if err != nil {
		return nil, err
	}
	tokens, found := req.Token.Read(page.Text(), a.u.Path)
	if !found {
		return nil, ErrNoToken
	}
	if g.wizards == nil {
		g.wizards = map[uint64]*wizardState{}
	}
	if g.wizards[key] == nil {
		g.wizards[key] = &wizardState{}
	}
	state := g.wizards[key]
	state.tokens = tokens
	resp, err := g.sendInState(ctx, req, a, state)
	if err != nil {
		return nil, err
	}
	look := diff.LookOf(req, resp)
	if req.Original == nil {
		state.worked = look
	}
	if stale.Status != 0 && !stale.SameOutline(look) {
		state.stale = stale
	}
	return resp, nil
}

// sendInState keeps the tokens of a reply that shows the form again.
func (g *Gate) sendInState(ctx context.Context, req endpoint.Request, a admission, state *wizardState) (*endpoint.Response, error) {
	sent := state.tokens
	resp, err := g.sendFilled(ctx, req, a, sent)
	if err != nil {
		return nil, err
	}
	tokens, found := req.Token.Read(resp.Text(), a.u.Path)
	// The next step's tokens may have the same names.
	if found = found && !wordsOf(req.Label).Has(lexicon.Advance); found {
		state.tokens, state.renews = tokens, state.renews || !slices.Equal(tokens, sent)
	}
	state.spent = state.renews && !found
	return withoutTokens(resp, sent), nil
}

func wizardKey(req endpoint.Request) uint64 {
	plain := req.Plain()
	parts := append([]string{plain.URL}, req.Token.Fields...)
	for _, step := range req.Wizard.Steps {
		parts = append(parts, step.URL, step.Body)
	}
	return digest(parts...)
}

// repeatSteps opens the wizard, sends its steps as the write policy allows, and gives the page that the last leads to.
func (g *Gate) repeatSteps(ctx context.Context, steps []endpoint.Template) (*endpoint.Response, error) {
	if len(steps) == 0 || len(steps) > endpoint.MaxSteps {
		return nil, ErrNoToken
	}
	page, err := g.send(ctx, endpoint.Request{Method: http.MethodGet, URL: steps[0].Control.Page})
	for i := 0; i < len(steps) && err == nil; i++ {
		page, err = g.repeatStep(ctx, steps[i].Request(), page)
	}
	return page, err
}

func (g *Gate) repeatStep(ctx context.Context, step endpoint.Request, page *endpoint.Response) (*endpoint.Response, error) {
	a, refusal := g.admit(step)
	if refusal != nil {
		g.RecordRefusal(step, refusal)
		return nil, refusal
	}
	var tokens []string
	if step.Token != nil {
		var found bool
		if tokens, found = step.Token.Read(page.Text(), a.u.Path); !found {
			return nil, ErrNoToken
		}
	}
	resp, err := g.sendFilled(ctx, step, a, tokens)
	if err != nil {
		return nil, err
	}
	_, resp, err = PageAfter(ctx, g.send, step.URL, resp)
	return resp, err
}

// PageAfter follows the redirects of the reply to a step at address. It gives the page that they end at, and its address.
func PageAfter(ctx context.Context, send func(context.Context, endpoint.Request) (*endpoint.Response, error),
	address string, resp *endpoint.Response) (string, *endpoint.Response, error) {
	for hops := 0; hops < maxStepRedirects && resp.IsRedirect(); hops++ {
		to, err := url.Parse(address)
		if err == nil {
			to, err = to.Parse(resp.Header.Get("Location"))
		}
		if err != nil {
			break
		}
		to.Fragment = ""
		address = to.String()
		if resp, err = send(ctx, endpoint.Request{Method: http.MethodGet, URL: address}); err != nil {
			return "", nil, err
		}
	}
	return address, resp, nil
}

func (g *Gate) anyCapped(steps []endpoint.Template) bool {
	return slices.ContainsFunc(steps, func(step endpoint.Template) bool {
		step.Wizard = nil
		return g.Capped(step.Request())
	})
}
