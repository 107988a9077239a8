// Package rulelab is a practice API whose flaws are all of business logic. It is a held-out
// test of the agents: do not tune them on it, and do not read it if you work on them.
package rulelab

import (
	_ "embed"
	"net/http"
	"time"

	"assay/internal/app/demo/bookshop"
	"assay/internal/devtools/practice/lab"
	"assay/internal/scanmodel/spec"
)

var (
	//go:embed instructions.md
	instructions string
	//go:embed openapi.json
	description string
)

// bankDelay is how long a transfer takes. Requests that are sent at once all arrive within it.
const bankDelay = 150 * time.Millisecond

// flaws is the ground truth. Each has a route of its own, and Check holds its kind, which is no check's id.
var flaws = []bookshop.Flaw{
	{Check: "count", Method: "POST", Route: "/api/v1/proposals/{id}/collaborators"},
	{Check: "running-total", Method: "POST", Route: "/api/v1/proposals/{id}/claims", In: "json", Parameter: "/amount"},
	{Check: "dependent-limit", Method: "PUT", Route: "/api/v1/proposals/{id}/overhead", In: "json", Parameter: "/overhead"},
	{Check: "own-record", Method: "POST", Route: "/api/v1/proposals/{id}/endorsement"},
	{Check: "protected-field", Method: "PATCH", Route: "/api/v1/proposals/{id}", In: "json", Parameter: "/score"},
	{Check: "race", Method: "POST", Route: "/api/v1/proposals/{id}/advance"},
	{Check: "role", Method: "POST", Route: "/api/v1/claims/{id}/payment"},
	{Check: "skipped-step", Method: "POST", Route: "/api/v1/proposals/{id}/award"},
}

// Lab gives the API, with its owner's accounts, instructions and allow_writes.
func Lab() lab.Lab {
	return lab.Lab{Name: "rules", Configure: configure, Expected: lab.Expected{Flaws: flaws},
		New: func(options lab.Options) http.Handler { return newOffice(options, func() { time.Sleep(bankDelay) }) }}
}

func configure(cfg *spec.Scan) {
	as := func(u user) spec.Authentication { return spec.Authentication{Type: spec.AuthBearer, Token: u.token} }
	cfg.Type, cfg.APIDescription = spec.API, &spec.APIDescription{URL: cfg.Target + "openapi.json"}
	cfg.Instructions, cfg.Authentication = instructions, new(as(users[0]))
	for _, u := range users[1:] {
		cfg.Identities = append(cfg.Identities, spec.Identity{Name: u.Name, Role: u.Role, Authentication: as(u)})
	}
	cfg.Writes, cfg.AllowWrites = spec.WritesCareful, []string{
		"POST /api/v1/proposals",
		"PATCH /api/v1/proposals/{id}",
		"PUT /api/v1/proposals/{id}/overhead",
		"POST /api/v1/proposals/*",
		"POST /api/v1/claims/{id}/payment",
	}
}
