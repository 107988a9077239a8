package scan

import (
	"assay/internal/engine/instructions"
	"assay/internal/engine/redact"
)

// concealed removes the secrets from a plan, in place.
func concealed(plan instructions.Plan, hide func(string) string) instructions.Plan {
	hideAll(hide, plan.Exclusions, plan.NotUnderstood, plan.Focus, plan.Rules, plan.Context)
	for i, workflow := range plan.Workflows {
		plan.Workflows[i].Name = hide(workflow.Name)
		hideAll(hide, workflow.Steps)
	}
	for i, datum := range plan.TestData {
		value := redact.Mask
		if !datum.Secret {
			value = hide(datum.Value)
		}
		plan.TestData[i].Name, plan.TestData[i].Value = hide(datum.Name), value
	}
	return plan
}

func hideAll(hide func(string) string, lists ...[]string) {
	for _, texts := range lists {
		for i, text := range texts {
			texts[i] = hide(text)
		}
	}
}
