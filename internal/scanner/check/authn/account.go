package authn

import (
	"context"
	"net/http"
	"strings"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/lexicon"
	"assay/internal/scanner/page/refusal"
)

var tokenMember = lexicon.MustPattern("checks", "session_token_member")

// Account is one that a check signed up, with the exchange that did so. Its password is random and is stored nowhere.
type Account struct {
	check.Exchange
	// Name is a fresh marker, which also begins the account's e-mail address.
	Name, Password string
}

// SignUp sends a call that opens an account, with no login. The write policy holds it unless its route is allowed.
func SignUp(ctx context.Context, env check.Env, signUp endpoint.Template) (account Account, err error) {
	account = Account{Name: env.FreshMarker(), Password: RandomLike("")[:shortestRandom] + "-Xq7!"}
	env.User.Gate.Redactor().Add(account.Password)
	account.Exchange, err = SendPassword(ctx, env, signUp, account.Name, account.Password)
	return account, err
}

// Accepted reports whether the application took the sign-up.
func (a Account) Accepted() bool {
	return a.Reply.Status < http.StatusBadRequest && !refusal.IsError(a.Reply)
}

// SendPassword sends a template that holds a password, with no session and with this name and password.
func SendPassword(ctx context.Context, env check.Env, t endpoint.Template, name, password string) (check.Exchange, error) {
	original := t.Request()
	for _, in := range t.Accounts {
		_, domain, isAddress := strings.Cut(t.Value(in), "@")
		if t = t.Set(in, name); isAddress {
			t = t.Set(in, name+"@"+domain)
		}
	}
	for _, in := range t.Passwords {
		t = t.Set(in, password)
	}
	request := t.Request()
	request.Probe, request.Anonymous, request.Original = true, true, &original
	return env.Send(ctx, request)
}

// SessionIn gives a gate with the token in a reply, or nil if that has none.
func SessionIn(env check.Env, reply *endpoint.Response) *gate.Gate {
	for _, o := range reply.Objects() {
		for _, m := range o.Members {
			if tokenMember.MatchString(m.Name) && len(m.Text) >= shortestRandom {
				return Credential{Type: spec.AuthBearer}.GateWith(env, m.Text)
			}
		}
	}
	return nil
}
