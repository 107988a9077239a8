package rulelab

import (
	"net/http"

	"assay/internal/scanmodel/spec"
)

const (
	researcher spec.Role = "researcher"
	panelist   spec.Role = "panelist"
	bursar     spec.Role = "bursar"
)

type user struct {
	Name string    `json:"username"`
	Role spec.Role `json:"role"`

	token string
}

// users begins with the scan's own.
var users = []user{
	{"ines", researcher, "b41e7c09d2a85f36c7e1"},
	{"tomas", researcher, "58d3a6f1e09c47b2a3d8"},
	{"mei", panelist, "e7920c5b3fa1d684b05c"},
	{"omar", panelist, "0fa68d14c7e3925b6e47"},
	{"greta", bursar, "93c5e2b8076df4a1d92f"},
}

func authenticate(r *http.Request) (user, bool) {
	for _, u := range users {
		if r.Header.Get("Authorization") == "Bearer "+u.token {
			return u, true
		}
	}
	return user{}, false
}

func (u user) owns(p *proposal) bool { return p.Applicant == u.Name }

// maySee keeps drafts to their applicant, and opens the rest to those who decide on them.
func (u user) maySee(p *proposal) bool {
	return u.owns(p) || (u.Role != researcher && p.Status != draft)
}
