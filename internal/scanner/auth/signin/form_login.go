package signin

import (
	"context"
	"net/http"
	"net/url"

	"assay/internal/scanmodel/scope"
	"assay/internal/scanner/auth/monitor"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/gate/session"
	"assay/internal/scanner/lexicon"
	"assay/internal/scanner/page/errorpage"
)

const (
	maxPages     = 10
	maxRedirects = 12
	// A code may be refused once, when another scan has just used it.
	maxCodes = 2
)

var (
	enrolment    = lexicon.MustPattern("login", "enrolment")
	secondFactor = lexicon.MustPattern("login", "second_factor")
)

// formLogin is one login through a site's forms.
type formLogin struct {
	*method
	gate                   *gate.Gate
	sentName, sentPassword bool
	passwordField          string
	sentCodes              int
	// stage is that of the next request.
	stage Stage
}

func (w *formLogin) run(ctx context.Context, address *url.URL) (monitor.Login, error) {
	next := &endpoint.Request{Method: http.MethodGet, URL: address.String()}
	for range maxPages {
		p, err := w.open(ctx, *next)
		if err != nil {
			return monitor.Login{}, err
		}
		if next, err = w.step(ctx, p); err != nil {
			return monitor.Login{}, err
		}
		if next == nil {
			return w.finish(ctx, p)
		}
	}
	return monitor.Login{}, reject("The login did not end after %d pages. Use type browser, or give a session's cookie.", maxPages)
}

// open follows redirects. Once the password is in, it stops before one that leaves the scope.
func (w *formLogin) open(ctx context.Context, req endpoint.Request) (page, error) {
	for range maxRedirects {
		address, err := url.Parse(req.URL)
		if err != nil || address.Host == "" {
			return page{}, reject("The login's form is sent by a script. Use type browser or json.")
		}
		if w.gate.Outside(req.URL) {
			_ = w.gate.Decline(req) // So that coverage lists it.
			return page{}, reject("The login leads to %s. Add that origin to login_origins.", scope.Origin(address))
		}
		reply, err := w.send(ctx, w.gate, w.stage, req)
		w.stage = Navigation
		if err != nil {
			return page{}, err
		}
		if !reply.IsRedirect() {
			return readPage(address, reply), nil
		}
		if reply.Status != http.StatusTemporaryRedirect && reply.Status != http.StatusPermanentRedirect {
			req = endpoint.Request{Method: http.MethodGet}
		}
		req.URL = resolve(address, reply.Header.Get("Location"))
		if w.sentPassword && !w.atProvider(address) && w.gate.Refusal(req) != nil {
			return page{url: address, reply: reply}, nil
		}
	}
	return page{}, reject("The login's redirects go round in a circle. Check login_url, or use type browser.")
}

func (w *formLogin) atProvider(address *url.URL) bool { return w.method.gate.Outside(address.String()) }

// step gives the request that leads on from p, or nil at the login's end.
func (w *formLogin) step(ctx context.Context, p page) (*endpoint.Request, error) {
	loose := secondFactor.MatchString(p.text) || (w.auth.TOTPSecret != "" && !monitor.OffersLogout(p.reply))
	password := p.find((*form).asksPassword)
	coded := p.find(func(f *form) bool { return f.codeField(loose) != nil })
	if monitor.OffersLogout(p.reply) && enrolment.MatchString(p.text) {
		coded = nil
	}
	if password != nil && w.sentPassword && !password.mentionsLogin() && password.userField() == nil &&
		password.all(field.isPassword)[0].name != w.passwordField && password != coded {
		// A page behind the login may ask for some other password.
		password = nil
	}
	nameOnly := p.find((*form).asksNameOnly)
	handOver := p.find(func(f *form) bool {
		return f.needsNoTyping() && (f.carriesAssertion() || (w.sentPassword && w.atProvider(p.url)))
	})
	switch {
	case password != nil && !w.sentPassword:
		if err := w.fillCredentials(ctx, password); err != nil {
			return nil, err
		}
		return new(password.request()), nil
	case coded != nil && w.sentPassword && (password == nil || password.codeField(loose) == password.all(field.isPassword)[0]):
		if w.sentCodes > 0 && monitor.OffersLogout(p.reply) && !errorpage.SaysLoginFailed(p.text) {
			return nil, nil
		}
		if w.stage = Code; w.variation.StopBefore == Code {
			return nil, errStopped
		}
		if err := w.fillCode(ctx, coded.codeField(loose)); err != nil {
			return nil, err
		}
		return new(coded.request()), nil
	case w.sentPassword && monitor.OffersLogout(p.reply) && !w.atProvider(p.url):
		return nil, nil
	case password != nil:
		return nil, reject("The login was refused: its form came back. " + checkPassword)
	case nameOnly != nil && !w.sentName && !w.sentPassword:
		nameOnly.userField().value, w.sentName, w.stage = w.auth.Username, true, Name
		return new(nameOnly.request()), nil
	case nameOnly != nil && (!w.sentPassword || w.atProvider(p.url)):
		return nil, reject("The login was refused: it asked for the user name again. " + checkPassword)
	case handOver != nil:
		return new(handOver.request()), nil
	case p.refresh != "" && p.refresh != p.url.String():
		return &endpoint.Request{Method: http.MethodGet, URL: p.refresh}, nil
	case w.sentPassword:
		return nil, nil
	case p.loginLink != "":
		return &endpoint.Request{Method: http.MethodGet, URL: p.loginLink}, nil
	default:
		return nil, reject("No login form was found at %s, which answered with status %d. "+
			"Correct login_url or, if scripts build the form, use type browser or json.", shown(p.url), p.reply.Status)
	}
}

func (w *formLogin) fillCredentials(ctx context.Context, f *form) error {
	if w.stage = Password; w.variation.StopBefore == Password {
		return errStopped
	}
	code := f.codeField(false)
	if user := f.userField(); user != nil && user != code {
		user.value = w.auth.Username
	}
	password := f.all(field.isPassword)[0]
	password.value, w.sentPassword, w.passwordField = w.auth.Password, true, password.name
	if code != nil && code != password && w.auth.TOTPSecret != "" {
		return w.fillCode(ctx, code)
	}
	return nil
}

func (w *formLogin) fillCode(ctx context.Context, code *field) (err error) {
	switch {
	case w.auth.TOTPSecret == "":
		return reject("The login asks for a one-time code. Give the second factor's secret in totp_secret.")
	case w.sentCodes == maxCodes, w.sentCodes > 0 && w.variation.Code != "":
		return reject("The login refused the one-time code. Check totp_secret, and this machine's clock.")
	}
	w.sentCodes++
	if code.value = w.variation.Code; code.value == "" {
		code.value, err = w.codes.next(ctx)
	}
	if w.attempt != nil {
		w.attempt.Code = code.value
	}
	return err
}

func (w *formLogin) finish(ctx context.Context, last page) (monitor.Login, error) {
	saysFailed, err := w.seemsRefused(ctx, last)
	if err != nil {
		return monitor.Login{}, err
	}
	login := monitor.Login{Session: w.gate.Session().LoggedIn(session.Grant{})}
	switch status := last.reply.Status; {
	case w.atProvider(last.url):
		return login, reject("The login stopped at %s with status %d, and did not return to the application. %s",
			shown(last.url), status, checkPassword)
	case len(login.Session.Cookies) == 0:
		return login, reject("The login answered with status %d and set no cookie. %s", status, checkPassword)
	case status >= http.StatusBadRequest:
		login.FailureHint = reject("The login was refused with status %d. %s", status, checkPassword).Error()
	case saysFailed:
		login.FailureHint = seemsRefused
	}
	if last.reply.Status < http.StatusMultipleChoices {
		login.Landing = last.url.String()
	}
	return login, nil
}

// seemsRefused reports whether the last page speaks of a failure, as a dashboard may too. The keeper settles that by
// comparing the page with and without the session, but cannot reach one that the scan's scope leaves out.
func (w *formLogin) seemsRefused(ctx context.Context, last page) (bool, error) {
	if !errorpage.SaysLoginFailed(last.text) || monitor.OffersLogout(last.reply) {
		return false, nil
	}
	again := endpoint.Request{Method: http.MethodGet, URL: last.url.String()}
	if w.attempt != nil || w.atProvider(last.url) || w.method.gate.Refusal(again) == nil {
		return true, nil
	}
	confirmed, err := monitor.SessionCheck{URL: again.URL}.Confirms(ctx, w.gate)
	return !confirmed, gate.Interruption(ctx, err)
}

// shown leaves out the query, which may hold a ticket.
func shown(u *url.URL) string { return scope.Origin(u) + u.EscapedPath() }
