package agent

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/agent/validate"
	"assay/internal/scanner/check"
	"assay/internal/scanner/checks/logic"
	"assay/internal/scanner/endpoint"
)

const (
	accepted = "The flaw showed. It becomes a finding if it shows again when it is replayed."
	maxLeads = 50
)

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
	input, found := inputNamed(slices.Concat(t.Parameters(), endpoint.PathInputs(t.Route)), inputName)
	if !found {
		return nil, invalidf("input must name a field of the request, or the position of an id in its path")
	}
	screening, err := check.Screen(ctx, env, t, input)
	if err != nil {
		return nil, err
	}
	return c.Input(ctx, env, screening)
}

// inputNamed takes a JSON field by its pointer, or by the end of that.
func inputNamed(inputs []endpoint.Input, name string) (endpoint.Input, bool) {
	return check.Find(inputs, func(in endpoint.Input) bool {
		return name != "" && (in.Name == name || strings.HasSuffix(in.Name, "/"+name))
	})
}

type sequenceInput struct {
	Rule      int             `json:"rule"`
	Deviation logic.Deviation `json:"deviation"`
	Setup     []struct {
		validate.Request
		Save map[string]string `json:"save"`
	} `json:"setup"`
	Action  validate.Request  `json:"action"`
	Observe *validate.Request `json:"observe"`
	Watch   string            `json:"watch"`
	Step    int               `json:"step"`
	Field   string            `json:"field"`
	Value   json.RawMessage   `json:"value"`
	Other   string            `json:"other"`
}

func (u *toolCall) proposeSequence(ctx context.Context, in sequenceInput) (string, error) {
	s, err := u.sequenceOf(in)
	if err != nil {
		return "", err
	}
	checkID := s.Deviation.CheckID()
	if !slices.ContainsFunc(u.Checks, func(c check.Check) bool { return c.ID == checkID }) {
		return "", invalidf("the owner has left that deviation out of this scan")
	}
	if err := u.checkRequested(s.Action); err != nil {
		return "", err
	}
	u.proposed = true
	if s.Rule == "" {
		u.keepLead(checkID, s.Action, in.Field, "An agent suspects a flaw, but no rule in the instructions forbids what it tried.")
		return "Only a numbered rule of the owner's can be proved broken. This is kept as a lead.", nil
	}
	candidate, seen, err := logic.Propose(ctx, u.Env, s)
	if why, unproved := errors.AsType[logic.Unproved](err); unproved {
		u.keepLead(checkID, s.Action, in.Field, fmt.Sprintf("An agent's sequence did not prove that the rule %.200q is broken: %s.", s.Rule, why))
		return fmt.Sprintf("Not proved, and kept as a lead: %s.", why), nil
	} else if err != nil {
		return "", err
	}
	u.mu.Lock()
	defer u.mu.Unlock()
	u.state.Tested[s.Rule] = true
	delete(u.state.Leads, checkID+" "+s.Action.RouteKey())
	if candidate == nil {
		return "The application keeps the rule. " + seen, nil
	}
	u.additions.Candidates = []check.Candidate{*candidate}
	return accepted + " " + seen, nil
}

func (u *toolCall) sequenceOf(in sequenceInput) (s logic.Sequence, err error) {
	if in.Deviation.CheckID() == "" || len(in.Setup) > logic.MaxSetup {
		return s, invalidf("deviation must be one that the tool describes, and setup can have at most %d steps", logic.MaxSetup)
	}
	s = logic.Sequence{Deviation: in.Deviation, Watch: in.Watch, Step: in.Step, Value: string(spec.Unquoted(in.Value)), Other: in.Other}
	if rules := u.cfg.Plan.Rules; in.Rule >= 1 && in.Rule <= len(rules) {
		s.Rule = u.cfg.Redactor.Secrets(rules[in.Rule-1])
	}
	for _, step := range in.Setup {
		t, err := u.admitStep(step.Request)
		if err != nil {
			return s, err
		}
		s.Setup = append(s.Setup, logic.Step{Template: t, Save: step.Save})
	}
	if s.Action, err = u.admitStep(in.Action); err != nil {
		return s, err
	}
	var found bool
	if s.Field, found = inputNamed(s.Action.Parameters(), in.Field); !found && in.Field != "" {
		return s, invalidf("the action has no field %.60q", in.Field)
	}
	if in.Observe != nil {
		s.Observe, err = u.admitStep(*in.Observe)
	}
	return s, err
}

func (u *toolCall) admitStep(request validate.Request) (endpoint.Template, error) {
	t, err := u.admit(request)
	if err == nil && validate.MayLogIn(t) {
		return t, invalidf("a sequence is replayed many times, so no step of it may log in or hold a made-up password")
	}
	return t, err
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
