package dashboard

import (
	"bytes"
	"encoding/json"
	"strings"

	"go.yaml.in/yaml/v3"

	"assay/internal/domain/finding"
	"assay/internal/platform/lists"
	"assay/internal/platform/problem"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
)

func showRules(c *call) (reply, error) {
	s, rules, err := c.Findings.Rules(c.ctx, c.caller, c.path("id"))
	awaits := func(r finding.Rule) bool { return r.Status == outcome.RuleNeedsConfirmation }
	data := struct{ Unconfirmed, Others []finding.Rule }{
		lists.Filter(rules, awaits), lists.Filter(rules, func(r finding.Rule) bool { return !awaits(r) }),
	}
	return show("rules", "Rules of "+titleOf(s), tabOf(s, data)), err
}

func decideRule(confirm bool) handler {
	return func(c *call) (reply, error) {
		_, err := c.Findings.DecideRule(c.ctx, c.caller, c.path("id"), c.path("rule_id"), confirm)
		return done("/scans/"+c.path("id")+"/rules", map[bool]string{true: "confirmed", false: "rejected"}[confirm]), err
	}
}

// postedRules reads the list that assay.yaml has under rules. It is never nil, so that an edit can remove them all.
func postedRules(c *call) ([]spec.Rule, error) {
	rules := []spec.Rule{}
	var document []any
	if err := yaml.Unmarshal([]byte(c.request.PostForm.Get("rules")), &document); err != nil {
		return nil, problem.Invalid("rules", "must be a YAML list of rules (%s)", strings.TrimPrefix(err.Error(), "yaml: "))
	} else if len(document) == 0 {
		return rules, nil
	}
	text, err := json.Marshal(document)
	if err == nil {
		decoder := json.NewDecoder(bytes.NewReader(text))
		decoder.DisallowUnknownFields()
		err = decoder.Decode(&rules)
	}
	if err != nil {
		return nil, problem.Invalid("rules", "has an entry that is no rule (%s)", strings.TrimPrefix(err.Error(), "json: "))
	}
	return rules, nil
}

// rulesText gives rules as postedRules reads them, with their fields in order.
func rulesText(rules []spec.Rule) string {
	var document yaml.Node
	if text, err := json.Marshal(rules); len(rules) == 0 || err != nil || yaml.Unmarshal(text, &document) != nil {
		return ""
	}
	for nodes := []*yaml.Node{&document}; len(nodes) > 0; nodes = append(nodes[1:], nodes[0].Content...) {
		nodes[0].Style = 0
	}
	text, _ := yaml.Marshal(&document) // It has just been parsed.
	return string(text)
}
