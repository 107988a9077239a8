package reset

import (
	"context"
	"net/http"
	"strings"

	"assay/internal/scanner/auth/signin"
	"assay/internal/scanner/check"
	"assay/internal/scanner/check/authn"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/lexicon"
)

const noLink = "The link for a reset is not in the reply, and the scan reads no mail."

var tokenMember = lexicon.MustPattern("checks", "reset_token_member")

// TokenInReply finds resets whose secret goes to whoever asks, and not only to the account's owner.
func TokenInReply() check.Check { return newCheck("reset-token-leak", tryLeak) }

// Poisoning finds links for a reset whose host the request chooses.
func Poisoning() check.Check { return newCheck("reset-poisoning", tryPoisoning) }

// Reuse finds links for a reset that work twice.
func Reuse() check.Check { return newCheck("reset-token-reuse", tryReuse) }

// linkVisit is an anonymous visitor's visit to a link, with the request that would set the password there.
type linkVisit struct {
	check.Exchange
	gate        *gate.Gate
	setPassword endpoint.Request
	canReset    bool
}

func open(ctx context.Context, env check.Env, link string) (linkVisit, error) {
	o := linkVisit{gate: authn.AnonymousGate(env), Exchange: check.Exchange{Request: endpoint.Request{Method: http.MethodGet, URL: link}}}
	var err error
	if o.Reply, err = o.gate.Send(ctx, o.Request); err != nil {
		return o, err
	}
	last, err := authn.Follow(ctx, o.gate, o.Exchange)
	o.setPassword, o.canReset = signin.NewPasswordOn(last.Request.URL, last.Reply, env.User.Authentication.Password)
	return o, err
}

func tryLeak(ctx context.Context, env check.Env, claim check.Claim, account string) (check.Attempt, error) {
	own, err := requestReset(ctx, env, claim, account, "")
	if err != nil {
		return check.Attempt{}, err
	}
	if m := tokenMember.FindStringSubmatch(own.Reply.Text()); m != nil {
		env.User.Gate.Redactor().Add(m[1])
		// A value that an unknown name gets too only names the conversation.
		control, err := requestReset(ctx, env, claim, env.FreshMarker()+"@"+check.OffSiteHost(env.Marker), "")
		return check.Attempt{
			Shown: err == nil && !tokenMember.Match(control.Reply.Body), Probe: own.Exchange, Control: &control.Exchange, Evidence: m[0],
			Detail: "The reply held a token for the user's account, and none for a made-up one.",
		}, err
	}
	if own.link == "" || env.User.Gate.Outside(own.link) {
		return check.Attempt{Probe: own.Exchange, Fixed: own.link == "" && own.Reply.Status < http.StatusBadRequest}, nil
	}
	genuine, err := open(ctx, env, own.link)
	if err != nil || !genuine.canReset {
		return check.Attempt{Probe: own.Exchange}, err
	}
	control, err := open(ctx, env, strings.Replace(own.link, own.token, authn.RandomLike(own.token), 1))
	return check.Attempt{
		Shown: !control.canReset, Probe: own.Exchange, Control: &control.Exchange, Evidence: own.link,
		Detail: "The link in the reply gave a stranger the form for a new password, and the same link with a made-up token did not.",
	}, err
}

func tryPoisoning(ctx context.Context, env check.Env, claim check.Claim, account string) (check.Attempt, error) {
	marker := env.FreshMarker()
	probe, err := requestReset(ctx, env, claim, account, check.OffSiteHost(marker))
	if err != nil || probe.link == "" {
		return check.Attempt{Probe: probe.Exchange, Doubt: noLink}, err
	}
	poisoned := check.LeadsTo(claim.Template.URL, probe.link, marker)
	return check.Attempt{
		Shown: poisoned, Fixed: !poisoned, Probe: probe.Exchange, Evidence: probe.link,
		Detail: "The link with the token led to the host that X-Forwarded-Host named.",
	}, nil
}

func tryReuse(ctx context.Context, env check.Env, claim check.Claim, account string) (check.Attempt, error) {
	own, err := requestReset(ctx, env, claim, account, "")
	if err != nil || own.link == "" || env.User.Gate.Outside(own.link) {
		return check.Attempt{Probe: own.Exchange, Doubt: noLink}, err
	}
	if env.User.Authentication.Password == "" {
		return check.Attempt{}, check.Skipped("It sets the user's password to itself: supply authentication of type form.")
	}
	first, worked, err := use(ctx, env, own.link)
	if err != nil || !worked {
		return check.Attempt{Probe: first, Doubt: "The link could not be used to set the user's present password again."}, err
	}
	second, worked, err := use(ctx, env, own.link)
	if err != nil || !worked || second.Reply.Status != first.Reply.Status {
		return check.Attempt{Probe: second, Fixed: !worked}, err
	}
	control, anyWorks, err := use(ctx, env, strings.Replace(own.link, own.token, authn.RandomLike(own.token), 1))
	return check.Attempt{
		Shown: !anyWorks, Probe: second, Control: &control, Evidence: "The link was accepted a second time.",
		Detail:    "One link set the user's password twice, each time to its present value, and a made-up link did not.",
		CurlLimit: "it needs a fresh link, which must then be used twice",
	}, err
}

var rejection = lexicon.MustPattern("checks", "reset_rejection")

// use sets the user's present password through link, and reports whether that seems to have worked.
func use(ctx context.Context, env check.Env, link string) (check.Exchange, bool, error) {
	o, err := open(ctx, env, link)
	if err != nil || !o.canReset {
		return o.Exchange, false, err
	}
	reply, err := o.gate.Send(ctx, o.setPassword)
	if err != nil {
		return o.Exchange, false, err
	}
	last, err := authn.Follow(ctx, o.gate, check.Exchange{Request: o.setPassword, Reply: reply})
	_, asksAgain := signin.NewPasswordOn(last.Request.URL, last.Reply, "")
	worked := last.Reply.Status < http.StatusBadRequest && !asksAgain && !rejection.Match(last.Reply.Body)
	return authn.WithoutBody(signin.Step{Request: o.setPassword, Reply: reply}), worked, err
}
