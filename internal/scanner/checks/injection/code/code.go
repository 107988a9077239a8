// Package code finds inputs that the server evaluates in its own language. Its probes multiply
// or compare numbers, wait for a moment or fetch an address of this service.
package code

import (
	"context"
	"embed"

	"assay/internal/scanner/check"
	"assay/internal/scanner/check/oracle"
)

//go:embed payloads.yaml
var payloadFile []byte

//go:embed advice
var advice embed.FS

// ID is the check's.
const ID = "code-injection"

// Injection finds code and expression injection. Script in a database's query is that database's flaw.
func Injection() check.Check {
	return check.Check{ID: ID, Class: "code_injection", Advice: advice, Input: check.ReadsReplies(search),
		Waits: delays.Waits, YieldsTo: []string{oracle.Shell, "nosql-injection"}, Continues: WasExpression, Kinds: kinds}
}

var (
	payloads = check.MustDecode[struct{ Products, Conditions, Delays, Callbacks oracle.Payloads }](payloadFile)

	products = oracle.Echoes{
		Name: "code-product", Fresh: oracle.NewProduct, Payloads: payloads.Products, Control: "WORD LEFT*RIGHT",
		Detail: "The probe writes a calculation as code, and its reply holds the result. " +
			"The control writes one as plain text, and its reply holds no result.",
	}
	conditions = oracle.Conditions{Name: "code-boolean", Language: "code", Payloads: payloads.Conditions}
	delays     = oracle.Delays{Name: "code-timing", Interpreter: "interpreter", Payloads: payloads.Delays}
	callbacks  = oracle.Callbacks{
		Name: "code-fetch", Payloads: payloads.Callbacks,
		Detail: "The probe is code that fetches a one-time address of this service, which was then requested. " +
			"The control gives such an address to a function that fetches nothing, and it was not.",
	}
	kinds = []check.Kind{products.Kind(), conditions.Kind(), delays.Kind(), callbacks.Kind()}
)

func search(ctx context.Context, env check.Env, s *check.Screening) ([]check.Candidate, error) {
	if err := oracle.Obstacle(s); err != nil {
		return nil, err
	}
	return check.FirstProved(ctx,
		func() ([]check.Candidate, error) { return products.Search(ctx, env, ID, s) },
		func() ([]check.Candidate, error) { return conditions.Search(ctx, env, ID, s) },
		func() ([]check.Candidate, error) { return delays.Search(ctx, env, ID, s) },
		func() ([]check.Candidate, error) { return callbacks.Search(ctx, env, ID, s) })
}
