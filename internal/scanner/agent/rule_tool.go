package agent

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/agent/validate"
	"assay/internal/scanner/endpoint/pathshape"
)

// ruleInput names a rule, or states one. A stated rule takes its routes from the test, so the two cannot disagree.
type ruleInput struct {
	ID   string `json:"rule_id"`
	Rule *struct {
		spec.Rule
		Sentence    int  `json:"sentence"`
		Description bool `json:"from_description"`
		SetupStep   int  `json:"setup_step"`
	} `json:"rule"`
	spec.RuleTest
	Watch string `json:"watch"`
}

func (u *toolCall) testRule(ctx context.Context, in ruleInput) (string, error) {
	rule, err := u.ruleOf(in)
	if err != nil {
		return "", err
	}
	u.proposed = true
	if err := u.runTest(ctx, &rule, in.RuleTest, in.Watch, false); err != nil {
		return "", err
	}
	verdict := rule.Reason
	switch {
	case rule.Suspected != nil:
		verdict = "Broken. " + rule.Effect
	case rule.Status == outcome.RuleKept:
		verdict = "Kept. " + rule.Effect
	case rule.Status == outcome.RuleHeld:
		verdict += " The owner will be told; leave this rule."
	}
	return verdict + "\nThe rule: " + rule.Statement, nil
}

func (u *toolCall) ruleOf(in ruleInput) (Rule, error) {
	stated := Rule{RuleResult: outcome.RuleResult{ID: in.ID}}
	if (in.ID == "") == (in.Rule == nil) {
		return stated, invalidf("give either rule_id, for a rule that is listed, or rule")
	}
	if in.Rule != nil {
		var err error
		if stated, err = u.statedRule(in); err != nil {
			return stated, err
		}
	}
	rules := u.Rules()
	known := slices.IndexFunc(rules, func(r Rule) bool { return r.ID == stated.ID })
	switch added := len(slices.DeleteFunc(slices.Clone(rules), func(r Rule) bool { return r.VouchedBy != outcome.ByModel })); {
	case known >= 0:
		return rules[known], nil
	case in.Rule == nil:
		return stated, invalidf("there is no rule %.60q: to state a new one, give rule and no rule_id", in.ID)
	case u.isRejected(stated.ID):
		return stated, invalidf("the owner has said that this is no rule of the application: leave it")
	case added >= mostModelRules:
		return stated, invalidf("a scan's agents can state at most %d rules", mostModelRules)
	}
	return stated, nil
}

func (u *toolCall) statedRule(in ruleInput) (Rule, error) {
	given, sentences := in.Rule, u.sentences()
	stated := outcome.RuleResult{Rule: given.Rule, Source: outcome.FromObservation, VouchedBy: outcome.ByModel, Status: outcome.RuleUntested}
	typed := &stated.Rule
	typed.Text, typed.Test = fmt.Sprintf("%.300s", u.sanitized(strings.Join(strings.Fields(typed.Text), " "))), nil
	switch {
	case given.Sentence < 0 || given.Sentence > len(sentences):
		return Rule{}, invalidf("rule.sentence must be the number of one of the owner's %d sentences, or be left out", len(sentences))
	case given.SetupStep < 0 || given.SetupStep > len(in.Setup):
		return Rule{}, invalidf("rule.setup_step must be the number of one of the %d requests of setup", len(in.Setup))
	case given.Sentence > 0:
		stated.Source, stated.Quote = outcome.FromInstructions, u.cfg.Redactor.Secrets(sentences[given.Sentence-1])
		typed.Text = fmt.Sprintf("%.1000s", stated.Quote)
	case given.Description:
		stated.Source = outcome.FromDescription
	}
	typed.Route, typed.Step, typed.Watch = u.routeOf(in.Action), "", ""
	if given.SetupStep > 0 {
		typed.Step = u.routeOf(in.Setup[given.SetupStep-1])
	}
	if typed.Kind == spec.RuleBalance {
		typed.Watch = in.Watch
	}
	for _, limit := range []*spec.RuleLimit{typed.MinFrom, typed.MaxFrom} {
		if limit != nil && in.Limit != nil {
			limit.Route = u.routeOf(*in.Limit)
		}
	}
	var wrong *spec.RuleError
	if *typed, wrong = typed.Normalised(); wrong != nil {
		field := map[string]string{"route": "action, with its method and url,", "step": "rule.setup_step", "watch": "watch"}[wrong.Field]
		return Rule{}, invalidf("%s %s", cmp.Or(field, "rule."+wrong.Field), wrong.Problem)
	}
	stated.ID, stated.Statement = typed.ID(), typed.Statement()
	return Rule{RuleResult: stated}, nil
}

// routeOf gives a request's route as a rule has it, or "" if the request is malformed.
func (u *toolCall) routeOf(request spec.TestRequest) string {
	t, err := validate.Request{Method: request.Method, URL: request.URL}.Template(u.Env.Target, nil)
	if err != nil {
		return ""
	}
	segments := strings.Split(t.Route, "/")
	for i, segment := range segments {
		if strings.Contains(segment, pathshape.Variable) {
			segments[i] = "*"
		}
	}
	return t.Method + " " + strings.Join(segments, "/")
}
