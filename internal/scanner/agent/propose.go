package agent

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanner/agent/validate"
	"assay/internal/scanner/check"
	"assay/internal/scanner/endpoint"
)

const maxLeads = 50

func isProposable(c check.Check) bool { return !c.SiteWide && (c.Input != nil || c.Endpoint != nil) }

func proposableIDs(workspace Workspace) []string {
	var ids []string
	for _, c := range workspace.Checks {
		if isProposable(c) {
			ids = append(ids, c.ID)
		}
	}
	return ids
}

type checkInput struct {
	Check   string           `json:"check"`
	Request validate.Request `json:"request"`
	Input   string           `json:"input"`
}

// proposeCheck passes on nothing of who was led to a route, since the model could say anything of that.
func (u *toolCall) proposeCheck(ctx context.Context, in checkInput) (string, error) {
	c, found := check.Find(u.Checks, func(c check.Check) bool { return c.ID == in.Check && isProposable(c) })
	if !found {
		return "", invalidf("check must be one of %s", strings.Join(proposableIDs(u.Workspace), ", "))
	}
	t, err := u.admit(in.Request)
	if err != nil {
		return "", err
	}
	env, known := u.Env.As(t.As)
	if !validate.CanBeProbed(t) || (!known && t.As != "") {
		return "",
			invalidf("a check cannot be run on a deletion, on a request with a password or a secret, or as a user whom the scan did not crawl as")
	}
	if t, err = u.fill(t); err != nil {
		return "", err
	}
	if err := u.checkRequested(t); err != nil {
		return "", err
	}
	u.proposed = true
	u.additions.Candidates, err = runCheck(ctx, env, c, t, in.Input)
	if len(u.additions.Candidates) > 0 {
		return "The check suspects a flaw, and its proof will be replayed.", nil
	}
	return "The check found nothing.", err
}

func runCheck(ctx context.Context, env check.Env, c check.Check, t endpoint.Template, inputName string) ([]check.Candidate, error) {
	if c.Input == nil {
		visit, err := check.Fetch(ctx, env, t)
		if err != nil {
			return nil, err
		}
		return c.Endpoint(ctx, env, visit)
	}
	input, found := endpoint.Named(slices.Concat(t.Parameters(), endpoint.PathInputs(t.Route)), inputName)
	if !found {
		return nil, invalidf("input must name a field of the request, or the position of an id in its path")
	}
	screening, err := check.Screen(ctx, env, t, input)
	if err != nil {
		return nil, err
	}
	return c.Input(ctx, env, screening)
}

type leadInput struct {
	Method string `json:"method"`
	URL    string `json:"url"`
	Input  string `json:"input"`
	Reason string `json:"reason"`
}

func (u *toolCall) noteLead(_ context.Context, in leadInput) (string, error) {
	t, err := validate.Request{Method: in.Method, URL: in.URL}.Template(u.Env.Target, nil)
	if err != nil {
		return "", invalid{err}
	}
	if err := u.checkRequested(t); err != nil {
		return "", err
	}
	u.keepLead("agent", t, in.Input,
		fmt.Sprintf("Not proved, and in a model's words: %.400s", u.sanitized(strings.Join(strings.Fields(in.Reason), " "))))
	return "It is kept as a lead, which is not a finding.", nil
}

func (u *toolCall) keepLead(checkID string, t endpoint.Template, input, reason string) {
	u.mu.Lock()
	defer u.mu.Unlock()
	hide := u.cfg.Redactor.Text
	if len(u.state.Leads) < maxLeads {
		u.state.Leads[checkID+" "+t.RouteKey()] = outcome.Lead{
			Check: checkID, Method: t.Method, URL: hide(t.Origin() + t.Route), Parameter: fmt.Sprintf("%.100s", hide(input)), Reason: hide(reason),
		}
	}
}
