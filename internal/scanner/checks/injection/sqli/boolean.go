package sqli

import (
	"slices"

	"assay/internal/scanner/check"
	"assay/internal/scanner/check/oracle"
)

func conditions() oracle.Conditions {
	return oracle.Conditions{Name: "sql-boolean", For: comparison, Retired: retired}
}

func comparison(env check.Env, claim check.Claim) (oracle.Comparison, bool) {
	i := slices.IndexFunc(techniques, func(t technique) bool { return t.name == claim.Technique })
	if i < 0 {
		return oracle.Comparison{}, false
	}
	t := techniques[i]
	c := oracle.Comparison{Language: "SQL", Adds: t.method == uniting, Ask: func(holds bool) oracle.Question {
		suffix, condition, numbers := t.ask(holds, env.Marker)
		value := claim.Value() + suffix
		return oracle.Question{Request: claim.Probe(value), Value: value, Condition: condition, Fresh: numbers[:]}
	}}
	if t.method == parsing {
		c.Restores, c.Wording = true, "The probe ends the value with %s which is valid SQL, and the control with %s which has the same words in an invalid order."
	}
	return c, true
}
