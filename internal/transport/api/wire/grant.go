package wire

import (
	"cmp"
	"time"

	"assay/internal/domain/account"
	"assay/internal/domain/account/grant"
	"assay/internal/platform/lists"
)

// Grant is something that gives access to the account, or sends its data out.
type Grant struct {
	ID        string            `json:"id" doc:"That of the key, the invited user, the webhook or whatever else it is."`
	Kind      account.GrantKind `json:"kind" enum:"key,invitation,single_sign_on,webhook,share_link,schedule,application,tracker,slack"`
	Summary   string            `json:"summary"`
	Status    grant.Status      `json:"status" enum:"waiting,unreviewed,active" doc:"An unreviewed one works, but an earlier version stored it."`
	Waiting   string            `json:"waiting,omitempty" doc:"Why it does not work until an owner adopts it."`
	MadeBy    []GrantMaker      `json:"made_by" doc:"Whoever made or adopted it, and all who widened it since."`
	CreatedAt time.Time         `json:"created_at"`
}

// GrantMaker is someone on whom a grant depends.
type GrantMaker struct {
	Name   string `json:"name"`
	UserID string `json:"user_id,omitempty"`
	KeyID  string `json:"key_id,omitempty"`
}

// GrantOf shows a grant.
func GrantOf(g account.Grant) Grant {
	makers := lists.Map(g.Makers, func(m account.Maker) GrantMaker { return GrantMaker{cmp.Or(m.Name, "unknown"), m.UserID, m.KeyID} })
	return Grant{
		ID: g.ID, Kind: g.Kind, Summary: g.Summary, Status: grant.StatusOf(g), Waiting: g.Waiting,
		MadeBy: lists.Distinct(makers), CreatedAt: g.CreatedAt,
	}
}

// Names lists its makers, each once.
func (g Grant) Names() []string {
	return lists.Distinct(lists.Map(g.MadeBy, func(m GrantMaker) string { return m.Name }))
}
