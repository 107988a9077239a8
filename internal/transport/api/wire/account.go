package wire

import (
	"time"

	"assay/internal/domain/account"
)

// Account is the caller's account.
type Account struct {
	ID          string           `json:"id"`
	Name        string           `json:"name"`
	Email       string           `json:"email"`
	Plan        account.Plan     `json:"plan" enum:"starter,professional,business,enterprise"`
	Limits      account.Limits   `json:"limits"`
	ModelTokens account.TokenUse `json:"model_tokens" doc:"The month's budget, which all scans share."`
	CreatedAt   time.Time        `json:"created_at"`
}

// AccountOf shows an account with its model tokens.
func AccountOf(a account.Account, tokens account.TokenUse) Account {
	return Account{ID: a.ID, Name: a.Name, Email: a.Email, Plan: a.Plan, Limits: a.Limits, ModelTokens: tokens, CreatedAt: a.CreatedAt}
}

// Key is an API key.
type Key struct {
	ID        string     `json:"id"`
	Name      string     `json:"name"`
	APIKey    string     `json:"api_key,omitempty" doc:"The secret. Only the reply that creates the key has it."`
	Hint      string     `json:"hint" doc:"The last characters of the secret."`
	ReadOnly  bool       `json:"read_only"`
	CreatedAt time.Time  `json:"created_at"`
	ExpiresAt *time.Time `json:"expires_at"`
	HeldBy    string     `json:"held_by,omitempty" doc:"The user under whose address it acts. Absent for a key of the account."`
	Waiting   string     `json:"waiting,omitempty" doc:"Why it does not work until an owner adopts it."`
}

// KeyOf shows a key.
func KeyOf(k account.Key) Key {
	return Key{
		ID: k.ID, Name: k.Name, Hint: k.Hint, ReadOnly: k.ReadOnly, CreatedAt: k.CreatedAt, ExpiresAt: k.ExpiresAt,
		HeldBy: k.UserEmail, Waiting: k.Waiting,
	}
}
