package wire

import (
	"assay/internal/domain/scan"
	"assay/internal/platform/lists"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
)

// Plan is what was read from a scan's instructions.
type Plan struct {
	Exclusions    []string             `json:"exclusions" doc:"The scope patterns that are not tested, with the paths of left_out."`
	Only          []string             `json:"only" doc:"Unless empty, the scope patterns outside which nothing is tested."`
	NotUnderstood []string             `json:"not_understood" doc:"Sentences that may limit the scan in a way that is not known. While there is one, writes are held."`
	LeftOut       []Omission           `json:"left_out" doc:"The sentences of not_understood that name paths."`
	Focus         []string             `json:"focus" doc:"The scope patterns to test first."`
	TestData      []Datum              `json:"test_data"`
	Workflows     []Workflow           `json:"workflows"`
	Rules         []string             `json:"rules" doc:"The sentences that say what the application must enforce."`
	Context       []string             `json:"context" doc:"The other sentences, which only agents can use."`
	NotApplied    []outcome.NotApplied `json:"not_applied" doc:"What was not understood, and what has had no effect as of the last checkpoint."`
}

// Omission is a sentence that was not understood, and the paths that are left out for that reason.
type Omission struct {
	Sentence string   `json:"sentence"`
	Paths    []string `json:"paths"`
}

// Datum is a value to use for the inputs that its name fits.
type Datum struct {
	Name  string `json:"name"`
	Value string `json:"value" doc:"[REDACTED] for a password, a token or a key."`
}

// Workflow is a series of steps in the user's words.
type Workflow struct {
	Name  string   `json:"name"`
	Steps []string `json:"steps"`
}

func planOf(d scan.Detail) Plan {
	p := d.Plan
	return Plan{
		Exclusions: list(p.Exclusions), NotUnderstood: list(p.NotUnderstood), Focus: list(p.Focus), Rules: list(p.Rules),
		Context: list(p.Context), Only: list(p.Only), NotApplied: list(d.NotApplied),
		LeftOut:   lists.Map(p.LeftOut, func(o spec.Omission) Omission { return Omission{o.Sentence, o.Paths} }),
		TestData:  lists.Map(p.TestData, func(d spec.Datum) Datum { return Datum{d.Name, d.Value} }),
		Workflows: lists.Map(p.Workflows, func(w spec.Workflow) Workflow { return Workflow{w.Name, list(w.Steps)} }),
	}
}
