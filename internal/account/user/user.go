// Package user keeps the people of an account, and their sessions.
package user

import (
	"context"

	"assay/internal/account"
	"assay/internal/platform"
	"assay/internal/platform/netguard"
	"assay/internal/platform/problem"
)

// User is a person who can sign in to one account.
type User struct {
	ID    string `json:"id"`
	Email string `json:"email"`
}

// Session is a user who is signed in.
type Session struct {
	User    User
	Account account.Account
}

// Caller is the user, for the service's operations.
func (s Session) Caller() account.Caller {
	return account.Caller{AccountID: s.Account.ID, Actor: s.User.Email}
}

// Service is the operations on users.
type Service struct {
	platform.Ports
	Accounts account.Service
	// Egress are the special addresses at which an identity provider may be.
	Egress []netguard.Rule
}

// Authenticate finds the session of a cookie's secret.
func (s Service) Authenticate(context.Context, string) (Session, error) {
	return Session{}, problem.New(problem.Unauthorized, "sign in")
}
