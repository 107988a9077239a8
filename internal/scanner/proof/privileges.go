package proof

import (
	"context"
	"fmt"
	"net/http"
	"slices"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/auth/monitor"
	"assay/internal/scanner/check"
	"assay/internal/scanner/check/authn"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/endpoint/pathshape"
	"assay/internal/scanner/gate"
)

// attacker is the least privileged user to whom a flaw was shown to be open.
type attacker struct {
	privileges check.Privileges
	// trusted is set when the application withholds from others what it lets this user do.
	trusted bool
	// why is a sentence for the description, or empty.
	why string
}

// reach is what became of a proof that another user repeated.
type reach int

const (
	unknown reach = iota
	shown
	// filtered means that the user's harmless text was taken, and the probe in it defused.
	filtered
)

// attackerOf repeats a proof as the scan's less privileged users. public is set if it is known to show anonymously.
func (p Prover) attackerOf(ctx context.Context, v Verdict, public bool) attacker {
	if name := v.attempt.SentAs; name != "" {
		sender, _ := check.Find(p.Env.Users, func(u check.User) bool { return u.Name == name })
		return attacker{privileges: check.PrivilegesOf(sender)}
	}
	if !p.Credentials || gate.SignsIn(v.claim.Template.Request()) {
		return attacker{privileges: check.NoPrivileges}
	}
	anonymous := shown
	if !public {
		anonymous = p.repeat(ctx, v, p.anonymous(v.claim))
	}
	own := p.Env.User
	switch {
	case anonymous == shown:
		return attacker{privileges: check.NoPrivileges, why: "It shows to an anonymous visitor too."}
	case own.Name != spec.Primary && own.Role != spec.RoleAdmin:
		return attacker{privileges: check.LowPrivileges}
	}
	others, barred := p.lesserUsers(), ""
	for _, other := range others {
		env, _ := p.env(v.claim).As(other.Name)
		switch reached := p.repeat(ctx, v, env); {
		case reached == shown:
			return attacker{privileges: check.LowPrivileges, why: fmt.Sprintf("It shows to the user %q too.", other.Name)}
		case reached == filtered || p.keepsOut(ctx, v.claim.Template, env):
			barred = other.Name
		}
	}
	switch {
	case barred != "":
		return attacker{check.HighPrivileges, true, fmt.Sprintf("The application does not let the user %q do the same.", barred)}
	case own.Role == spec.RoleAdmin:
		return attacker{check.HighPrivileges, true, "It was shown only as an administrator."}
	}
	why := "It was shown only with a login."
	if anonymous == filtered {
		why = "What an anonymous visitor sends there is made harmless."
	}
	if len(others) == 0 {
		why += " It is rated for an ordinary user: if the scan's own has wider rights, give an ordinary one in identities."
	}
	return attacker{check.LowPrivileges, anonymous == filtered, why}
}

// lesserUsers gives the identities with the role user. The scan's own user has no stated
// role, so it stands in only where there is none, and only below an administrator.
func (p Prover) lesserUsers() []check.User {
	lesser := slices.DeleteFunc(slices.Clone(p.Env.Users), func(u check.User) bool {
		return u.Name == p.Env.User.Name || check.PrivilegesOf(u) != check.LowPrivileges
	})
	if len(lesser) > 1 {
		return slices.DeleteFunc(lesser, func(u check.User) bool { return u.Name == spec.Primary })
	}
	return lesser
}

// anonymous gives the environment of a visitor with no login. A form's token needs a session of that visitor's own.
func (p Prover) anonymous(claim check.Claim) check.Env {
	env, hasGuest := p.env(claim).As(spec.Anonymous)
	switch {
	case hasGuest:
	case claim.Template.Token != nil:
		env.Sender = authn.AnonymousGate(env)
	default:
		env.Sender = anonymousSender{p.Sender}
	}
	env.User.Authentication = nil
	return env
}

// repeat tries the proof as another user, on each of its pages. A request that fails shows nothing.
func (p Prover) repeat(ctx context.Context, v Verdict, other check.Env) reach {
	if !mayRepeat(other, v.claim.Template) {
		return unknown
	}
	for _, claim := range places(v.claim) {
		var attempt check.Attempt
		var err error
		if v.kind.TryFrom != nil {
			attempt, err = v.kind.TryFrom(ctx, p.env(claim), other, claim)
		} else {
			attempt, err = v.kind.Try(ctx, other, claim)
		}
		switch {
		case err != nil:
			return unknown
		case attempt.Shown:
			return shown
		case attempt.Fixed && v.kind.TryFrom != nil:
			return filtered
		}
	}
	return unknown
}

// spareRecords are left under the caps for the proofs that are still to come.
const spareRecords = 3

// mayRepeat keeps a rating from costing a password's attempts, another user's data or another finding's proof.
func mayRepeat(other check.Env, t endpoint.Template) bool {
	g, request := other.User.Gate, t.Request()
	if g.Capped(request) {
		forms, inAll := g.Activity().Forms, 0
		for _, form := range forms {
			if !form.Lifted {
				inAll += form.Created
			}
		}
		return forms[gate.FormKey(request)].Created+spareRecords <= gate.MaxRecordsPerForm && inAll+spareRecords <= gate.MaxRecords
	}
	judged := gate.Judge(request)
	return !t.SignIn && (other.User.Authentication == nil || judged.Effect != outcome.Change || judged.Unproven)
}

// keepsOut reports whether another user, whose login works, is refused a route or the page of its form.
// The refusal of one record says nothing of roles, since it may be its owner's alone.
func (p Prover) keepsOut(ctx context.Context, t endpoint.Template, other check.Env) bool {
	switch {
	case t.Token != nil:
		t = check.Page(t.Token.Page)
	case t.Control.Page != "" && !isRead(t):
		t = check.Page(t.Control.Page)
	}
	namesRecord := slices.ContainsFunc(t.Parameters(), func(in endpoint.Input) bool { return pathshape.IsID(t.Value(in)) })
	if !isRead(t) || namesRecord || len(endpoint.PathInputs(t.Route)) > 0 {
		return false
	}
	own, err := p.env(check.Claim{}).SendProbe(ctx, t)
	if err != nil || isDenial(own.Reply) {
		return false
	}
	switch theirs, err := other.SendProbe(ctx, t); {
	case err != nil || !isDenial(theirs.Reply):
		return false
	case theirs.Reply.Status == http.StatusForbidden:
		return true
	}
	works, err := other.User.LoginCheck.Confirms(ctx, other.Sender)
	return err == nil && works
}

func isRead(t endpoint.Template) bool {
	effect := gate.Judge(t.Request()).Effect
	return !t.SignIn && (effect == outcome.Read || effect == outcome.Query || effect == outcome.Open)
}

func isDenial(reply *endpoint.Response) bool {
	return reply.IsRedirect() || monitor.HasLoginForm(reply) ||
		slices.Contains([]int{http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound}, reply.Status)
}
