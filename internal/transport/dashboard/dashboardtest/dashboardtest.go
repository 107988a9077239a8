// Package dashboardtest signs users up and browses the dashboard, for tests.
package dashboardtest

import (
	"strings"
	"testing"

	"assay/internal/domain/account/user"
	"assay/internal/domain/service"
)

// Password is that of every user whom this package signs up.
const Password = "correct horse battery staple"

// SignUp makes an owner, and signs them in.
func SignUp(t testing.TB, s service.Service, accountID, email string) (sessionSecret string) {
	t.Helper()
	return SignUpAs(t, s, accountID, email, user.Owner)
}

// SignUpAs is SignUp for any role.
func SignUpAs(t testing.TB, s service.Service, accountID, email string, role user.Role) (sessionSecret string) {
	t.Helper()
	invited, err := s.Users.Appoint(t.Context(), accountID, user.Invitation{Email: email, Role: role})
	if err == nil {
		sessionSecret, err = s.Users.Accept(t.Context(), strings.TrimPrefix(invited.Path, user.WelcomePath),
			Password, user.Client{Network: "127.0.0.1"})
	}
	if err != nil {
		t.Fatalf("signing up %s: %v", email, err)
	}
	return sessionSecret
}
