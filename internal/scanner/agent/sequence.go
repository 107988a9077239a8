package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/agent/validate"
	"assay/internal/scanner/check"
	"assay/internal/scanner/checks/logic"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
)

// NextTest gives the next of the tests that came with the rules, which need no model, or false when all have been run.
func (t *Team) NextTest(workspace Workspace) (Action, bool) {
	rule, pending := check.Find(t.Rules(), Rule.awaitsOwnTest)
	return Action{UsesTarget: true, Run: func(ctx context.Context) (func() Additions, error) {
		u := &toolCall{Team: t, Workspace: workspace}
		err := u.runTest(ctx, &rule, *rule.Rule.Test, "", true)
		if stop := gate.Interruption(ctx, err); err != nil && stop != nil {
			return nil, stop
		} else if err != nil {
			rule.Reason = t.sanitized("Its test could not be run: " + explain(err) + ".")
		}
		return func() Additions {
			t.mu.Lock()
			defer t.mu.Unlock()
			t.keep(rule)
			t.ruleByID(rule.ID).Tried = true
			return u.additions
		}, nil
	}}, pending
}

// AbandonTests gives up the tests that have not been run, with a reason in whole sentences.
func (t *Team) AbandonTests(reason string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, rule := range t.state.Rules {
		if rule.awaitsOwnTest() {
			rule.Tried, rule.Reason = true, reason
		}
	}
}

// runTest puts the result into rule. isOwn is set for the test that a user gave or confirmed with it.
func (u *toolCall) runTest(ctx context.Context, rule *Rule, test spec.RuleTest, watch string, isOwn bool) error {
	typed := rule.Rule
	typed.Test, watch = nil, cmp.Or(typed.Watch, watch)
	rule.Status, rule.Reason, rule.Effect, rule.AllowWrites, rule.Suspected = outcome.RuleUntested, "", "", nil, nil
	s, err := u.sequenceOf(typed, test, watch)
	if s.Voucher = rule.VouchedBy; s.Voucher == outcome.ByModel {
		// Its proof is that of a finding only once that is so.
		s.Voucher = outcome.Confirmed
	}
	var verdict logic.Verdict
	if err == nil {
		err = u.declineSteps(s)
	}
	if err == nil {
		verdict, err = logic.Test(ctx, u.Env, s, u.Checks)
	}
	rule.Effect = u.sanitized(verdict.Effect)
	why, isUnproved := errors.AsType[logic.Unproved](err)
	switch refusal, refused := errors.AsType[*gate.RefusedError](err); {
	case refused:
		rule.Status, rule.AllowWrites = outcome.RuleHeld, u.neededWrites(s, refusal)
		rule.Reason = u.sanitized(fmt.Sprintf("A request of its test was %s.", refusal))
	case isUnproved:
		rule.Reason = u.sanitized(fmt.Sprintf("Not proved either way: %s.", why))
	case err != nil:
		return err
	case verdict.Candidate == nil:
		rule.Status = outcome.RuleKept
	default:
		rule.Suspected = &verdict.Candidate.Identity
	}
	typed.Test = &test
	if test.Observe != nil {
		typed.Watch = watch
	}
	if rule.VouchedBy == outcome.ByModel && rule.IsTested() {
		rule.Rule = typed
	}
	if u.tested = rule; verdict.Candidate != nil {
		u.putForward(rule, typed, verdict, isOwn)
	}
	return nil
}

// putForward is the one place that decides whether a deviation may become a finding by itself.
func (u *toolCall) putForward(rule *Rule, withTest spec.Rule, verdict logic.Verdict, isOwnTest bool) {
	proposal := check.Proposal{Candidate: *verdict.Candidate, Rule: withTest}
	switch {
	case rule.VouchedBy == outcome.ByModel && rule.Source == outcome.FromInstructions:
		proposal.Reason = "A model read the rule from the instructions, and nobody has confirmed its reading."
	case rule.VouchedBy == outcome.ByModel:
		proposal.Reason = "A model guessed the rule, and nobody has confirmed that the application has it."
	case verdict.Doubt == "" || isOwnTest:
		u.additions.Candidates = append(u.additions.Candidates, proposal.Candidate)
		return
	case u.isRejected(rule.ID):
		rule.Suspected, rule.Reason = nil, u.sanitized("A user has rejected a doubtful test of this rule, and in this one too "+verdict.Doubt+".")
		return
	default:
		proposal.Reason = "A user vouches for the rule, but a model wrote its test."
	}
	if verdict.Doubt != "" {
		proposal.Reason += u.sanitized(" The test may mislead: " + verdict.Doubt + ".")
	}
	u.additions.Proposals = append(u.additions.Proposals, proposal)
}

func (u *toolCall) sequenceOf(rule spec.Rule, test spec.RuleTest, watch string) (logic.Sequence, error) {
	s := logic.Sequence{Rule: rule, Watch: watch, Value: string(spec.Unquoted(test.Value)), Other: test.Other}
	if text, _ := json.Marshal(test); len(test.Setup)+len(test.Each) > spec.MaxTestSteps || len(text) > mostTestBytes {
		return s, invalidf("setup and each can have %d requests together, and a test %d bytes", spec.MaxTestSteps, mostTestBytes)
	}
	var failure error
	step := func(place string, request *spec.TestRequest) logic.Step {
		if request == nil {
			return logic.Step{}
		}
		t, err := u.admitStep(validate.Request(*request))
		if _, isInvalid := errors.AsType[invalid](err); isInvalid {
			err = invalidf("%s: %w", place, err)
		}
		failure = cmp.Or(failure, err)
		return logic.Step{Template: t, Save: request.Save}
	}
	for i := range test.Setup {
		s.Setup = append(s.Setup, step(fmt.Sprintf("request %d of setup", i+1), &test.Setup[i]))
	}
	for i := range test.Each {
		s.Each = append(s.Each, step(fmt.Sprintf("request %d of each", i+1), &test.Each[i]))
	}
	s.Action, s.Observe, s.Limit = step("action", &test.Action), step("observe", test.Observe).Template, step("limit", test.Limit).Template
	if rule.Kind == spec.RuleServerSets && len(test.Value) > 0 {
		s.WithField = step("the action with value in the rule's field", new(withField(test.Action, rule.Field, test.Value))).Template
	}
	return s, failure
}

// mostTestBytes leaves room in a stored rule for its other fields.
const mostTestBytes = 12 << 10

// withField adds a field to a form, or a member to a JSON body, where a name such as order/status leads into objects.
func withField(request spec.TestRequest, name string, value json.RawMessage) spec.TestRequest {
	if len(request.Form) > 0 {
		request.Form = maps.Clone(request.Form)
		request.Form[name] = value
		return request
	}
	request.JSON = withMember(spec.Unquoted(request.JSON), strings.Split(strings.TrimPrefix(name, "/"), "/"), value)
	return request
}

func withMember(document json.RawMessage, path []string, value json.RawMessage) json.RawMessage {
	if len(path) == 0 {
		return value
	}
	var members map[string]json.RawMessage
	if err := json.Unmarshal(document, &members); len(document) > 0 && err != nil {
		return document
	} else if members == nil {
		members = map[string]json.RawMessage{}
	}
	members[path[0]] = withMember(members[path[0]], path[1:], value)
	changed, _ := json.Marshal(members) // Its values were decoded from JSON.
	return changed
}

func (u *toolCall) admitStep(request validate.Request) (endpoint.Template, error) {
	t, err := u.build(request)
	if err == nil {
		err = u.checkValues(t)
	}
	if err == nil && validate.MayLogIn(t) {
		return t, invalidf("a test is replayed many times, so no request of it may log in or hold a made-up password")
	}
	return t, err
}

func requestsOf(s logic.Sequence) (requests []endpoint.Template) {
	for _, step := range slices.Concat(s.Setup, s.Each, []logic.Step{s.Action}) {
		requests = append(requests, step.Template)
	}
	return slices.DeleteFunc(append(requests, s.WithField, s.Observe, s.Limit), func(t endpoint.Template) bool { return t.URL == "" })
}

// declineSteps keeps a test from beginning that could not end. Only sending shows whether a request that names a new record is held.
func (u *toolCall) declineSteps(s logic.Sequence) error {
	for _, t := range requestsOf(s) {
		as, request := u.sample(t)
		if refusal := as.Refusal(request); refusal != nil && (refusal.Rule != gate.RuleWrites || !namesSaved(t)) {
			as.RecordRefusal(request, refusal)
			return refusal
		}
	}
	return nil
}

// neededWrites gives all that a test needs of allow_writes, so that a user need not learn them one scan at a time.
func (u *toolCall) neededWrites(s logic.Sequence, met *gate.RefusedError) []string {
	entries, makesOwn := []string{met.AllowWrite}, false
	for _, t := range requestsOf(s) {
		as, request := u.sample(t)
		if makesOwn && namesSaved(t) {
			request.EditsOwn, request.OwnRecord = sampleID, true
		}
		decision := as.Decide(request)
		if makesOwn = makesOwn || decision.Effect == outcome.Create; decision.Refusal != nil {
			entries = append(entries, decision.Refusal.AllowWrite)
		}
	}
	return slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(entries))), func(entry string) bool { return entry == "" })
}
