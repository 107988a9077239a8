package authorization

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"assay/internal/scanner/check"
	"assay/internal/scanner/check/authn"
	"assay/internal/scanner/crawl"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/page/jsonscan"
)

const (
	atSignUp = "sign-up"
	// maxAccountPages bounds the routes on which a new account is looked for.
	maxAccountPages = 6
)

var signUpKind = check.Kind{Name: "mass-assignment-sign-up", Version: 1, Costly: true, Try: trySignUp}

func isJSONSignUp(r crawl.Route) bool {
	return r.Control.Registers && r.NotTested == "" && strings.HasPrefix(r.Body, "{")
}

// higherRole gives the JSON value that grants more than a member's present one, or "".
func higherRole(m jsonscan.Member) string {
	if !privilegeName.MatchString(m.Name) {
		return ""
	}
	return cmp.Or(grantingValue(m), string(record{m.Name: []byte(m.Raw)}.raise(m.Name)))
}

// searchSignUp relates the login, and the routes that may show an account.
func searchSignUp(ctx context.Context, env check.Env, signUp endpoint.Template) ([]check.Candidate, error) {
	claim := check.Claim{Template: signUp, Marker: env.Marker}
	if login, has := check.Find(env.Surface.Routes, func(r crawl.Route) bool { return r.SignIn && gate.SignsIn(r.Request()) }); has {
		claim.Related = append(claim.Related, login.Template)
	}
	for _, pattern := range []*regexp.Regexp{ownRecord, people} {
		for _, r := range env.Surface.Routes {
			if len(claim.Related) <= maxAccountPages && check.IsPlainGet(r) && !r.Baseline.HTML && pattern.MatchString(r.Route) &&
				len(recordInputs(r.Template)) == 0 {
				claim.Related = append(claim.Related, withoutCookies(r.Template))
			}
		}
	}
	_, members, err := signUpAndRead(ctx, env, claim, claim.Template)
	if err != nil {
		return nil, err
	}
	m, has := check.Find(members, func(m jsonscan.Member) bool { return higherRole(m) != "" })
	if !has {
		return nil, check.Skipped("No reply shows the role of an account that the scan signed up. Test it by hand.")
	}
	claim.Input = memberInput(claim.Template, m.Name)
	return check.FirstShown(ctx, env, assignmentID, signUpKind, claim, []string{atSignUp})
}

func trySignUp(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
	if claim.Technique != atSignUp || !claim.Template.Control.Registers {
		return check.Attempt{}, claim.UnknownTechnique()
	}
	name := strings.TrimPrefix(claim.Input.Name, "/")
	isRole := func(m jsonscan.Member) bool { return m.Name == name }
	control, members, err := signUpAndRead(ctx, env, claim, claim.Template)
	if err != nil {
		return check.Attempt{}, err
	}
	was, _ := check.Find(members, isRole)
	value := higherRole(was)
	if value == "" {
		return check.Attempt{}, check.Skipped("A new account no longer shows a role that could be raised. Test it by hand.")
	}
	account, members, err := signUpAndRead(ctx, env, claim, claim.Template.WithMember(name, value))
	now, isShown := check.Find(members, isRole)
	switch {
	case err != nil:
		return check.Attempt{}, err
	case !isShown && account.Accepted():
		return check.Attempt{}, check.Skipped("The new account could not be read back. Test it by hand.")
	case now.Raw != value:
		return check.Attempt{Probe: account.Exchange, Fixed: account.Reply.Status < http.StatusInternalServerError}, nil
	}
	return check.Attempt{
		Shown: true, Probe: account.Exchange, Control: &control.Exchange, Variant: atSignUp,
		Evidence: fmt.Sprintf("%s is %s by default, and became %s.", name, was.Raw, now.Raw),
		Detail: "An account that signed up with the member had the role, and the control, which signed up without it, had not. " +
			"Delete the accounts whose names begin with " + env.Marker + ": their passwords were random, and are not kept.",
		CurlLimit: "it needs a new name and a password, and only signs up: then read the account",
	}, nil
}

// signUpAndRead opens an account, and gives the members of every record that shows its name.
func signUpAndRead(ctx context.Context, env check.Env, claim check.Claim,
	signUp endpoint.Template) (authn.Account, []jsonscan.Member, error) {
	account, err := authn.SignUp(ctx, env, signUp)
	if err != nil || !account.Accepted() {
		return account, nil, err
	}
	var members []jsonscan.Member
	note := func(reply *endpoint.Response) {
		for _, o := range reply.Objects() {
			if o.Has(func(m jsonscan.Member) bool { return strings.HasPrefix(m.Text, account.Name) }) {
				members = append(members, o.Members...)
			}
		}
	}
	own := authn.SessionIn(env, account.Reply)
	for _, related := range claim.Related {
		var reply *endpoint.Response
		request := related.Request()
		request.Probe = true
		switch {
		case related.SignIn && own == nil:
			var login check.Exchange
			if login, err = authn.SendPassword(ctx, env, related, account.Name, account.Password); err == nil {
				reply, own = login.Reply, authn.SessionIn(env, login.Reply)
			}
		case related.Method != http.MethodGet:
		case own != nil:
			reply, err = own.Send(ctx, request)
		default:
			reply, err = env.Sender.Send(ctx, request)
		}
		if check.IsFatal(ctx, err) {
			return account, nil, err
		} else if reply != nil {
			note(reply)
		}
	}
	// The reply to the sign-up counts last, and not for what it may only repeat.
	read := len(members)
	note(account.Reply)
	unsent := slices.DeleteFunc(members[read:], func(m jsonscan.Member) bool { return offers(claim.Template, m.Name) })
	return account, members[:read+len(unsent)], nil
}
