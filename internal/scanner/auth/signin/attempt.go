package signin

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/browser"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/gate/session"
)

// Stage is what a request of a login submits.
type Stage int

// The stages.
const (
	Navigation Stage = iota
	Name
	Password
	Code
)

// Variation is how an attempt departs from the user's normal login.
type Variation struct {
	// StopBefore ends the login when it would submit that stage, unless it is Navigation.
	StopBefore Stage
	// Probing sends what is submitted only where scope and the write policy
	// would let a probe go, and so never to an identity provider.
	Probing bool
	// Code is sent, once, in place of a fresh one-time code.
	Code string
	// Plant holds cookies that are added before the password goes, if the session has none of their names.
	Plant []session.Cookie
}

// Step is one exchange of a login, unredacted.
type Step struct {
	Stage   Stage
	Request endpoint.Request
	Reply   *endpoint.Response
}

// Attempt is a check's login, with a session of its own. One in the browser has no Steps.
type Attempt struct {
	// Gate sends with the session as the login left it.
	Gate  *gate.Gate
	Steps []Step
	// Early holds the cookies that the session had before the password went.
	Early []session.Cookie
	// Code is the latest one-time code that was made.
	Code string
	// Stopped is set when the login reached the variation's StopBefore.
	Stopped bool
	Landing string
}

var errStopped = errors.New("the attempt has gone far enough")

// Try logs in as auth says, and leaves the session of g's user alone. The
// attempt tells how far it got even with an error, which is a
// *monitor.RejectedError or the gate's.
func Try(ctx context.Context, g *gate.Gate, auth spec.Authentication, target string, port browser.Port,
	variation Variation) (*Attempt, error) {
	m := newMethod(g, auth, target, port)
	own := g.NewSession(nil)
	m.variation, m.attempt = variation, &Attempt{Gate: g.As(own)}
	login, err := m.logIn(ctx, own, session.Grant{})
	switch {
	case errors.Is(err, errStopped):
		m.attempt.Stopped, err = true, nil
	case err == nil:
		own.Load(login.Session)
		m.attempt.Landing = login.Landing
	}
	return m.attempt, err
}

// Submitted gives the first step of a stage.
func (r *Attempt) Submitted(stage Stage) (Step, bool) {
	i := slices.IndexFunc(r.Steps, func(s Step) bool { return s.Stage == stage })
	if i < 0 {
		return Step{}, false
	}
	return r.Steps[i], true
}

// send is how every login but the browser's reaches the site.
func (m *method) send(ctx context.Context, g *gate.Gate, stage Stage, req endpoint.Request) (*endpoint.Response, error) {
	if m.attempt == nil {
		return g.Send(ctx, req)
	}
	if stage != Navigation && stage == m.variation.StopBefore {
		return nil, errStopped
	}
	if stage != Navigation && m.variation.Probing {
		step := req
		step.Control.Login = true
		if refusal := m.gate.Refusal(step); refusal != nil {
			return nil, refusal
		}
	}
	if stage == Password {
		m.plant(g.Session())
		m.attempt.Early = g.Session().Cookies()
	}
	reply, err := g.Send(ctx, req)
	if err == nil {
		m.attempt.Steps = append(m.attempt.Steps, Step{stage, req, reply})
	}
	return reply, err
}

func (m *method) plant(own *session.Session) {
	for _, planted := range m.variation.Plant {
		if !slices.ContainsFunc(own.Cookies(), func(c session.Cookie) bool { return c.Name == planted.Name }) {
			own.Restore([]session.Cookie{planted})
		}
	}
}

// TokenIn gives the token that a reply to a login holds under a usual name, or "".
func TokenIn(reply *endpoint.Response) string {
	if reply.Status >= http.StatusBadRequest {
		return ""
	}
	return cmp.Or(usualToken(reply.Body, tokenDepth), reply.Header.Get("Authorization"))
}

// AsksForCode reports whether a page has a form for a one-time code.
func AsksForCode(reply *endpoint.Response) bool {
	p := readPage(new(url.URL), reply)
	return p.find(func(f *form) bool { return f.codeField(secondFactor.MatchString(p.text)) != nil }) != nil
}
