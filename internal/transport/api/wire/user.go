package wire

import (
	"time"

	"assay/internal/domain/account/user"
)

// User is a person who can sign in to the dashboard.
type User struct {
	ID         string     `json:"id"`
	Email      string     `json:"email"`
	Role       user.Role  `json:"role" enum:"owner,member"`
	CreatedAt  time.Time  `json:"created_at"`
	SignedInAt *time.Time `json:"signed_in_at" doc:"The latest sign-in. Null for someone who is only invited."`
	Link       *UserLink  `json:"link,omitempty" doc:"Only the reply that invites the user has it."`
}

// UserLink lets a user set their password, once.
type UserLink struct {
	URL       string    `json:"url"`
	ExpiresAt time.Time `json:"expires_at"`
	Mailed    bool      `json:"mailed" doc:"When false, the user gets no mail: pass the link on."`
}

// UserChange is what can be changed of a user.
type UserChange struct {
	Role user.Role `json:"role" enum:"owner,member"`
}

// UserOf shows a user.
func UserOf(u user.User) User {
	return User{ID: u.ID, Email: u.Email, Role: u.Role, CreatedAt: u.CreatedAt, SignedInAt: u.SignedInAt}
}

// InvitedOf shows a user with their link, whose path absolute completes.
func InvitedOf(invited user.Invited, absolute func(path string) string) User {
	shown := UserOf(invited.User)
	if invited.Path != "" {
		shown.Link = &UserLink{URL: absolute(invited.Path), ExpiresAt: invited.ExpiresAt, Mailed: invited.Mailed}
	}
	return shown
}
