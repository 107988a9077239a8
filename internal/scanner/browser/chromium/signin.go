package chromium

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/pquerna/otp/totp"

	"assay/internal/scanner/browser"
)

const (
	maxLoginSteps = 10
	// A code this close to its end would be stale on arrival.
	codePeriod, codeMargin = 30 * time.Second, 2 * time.Second

	errNoLoginForm   failure = "the page has no login form"
	errPasswordAgain failure = "the site asked for the login again, so the name or password may be wrong"
	errNameAgain     failure = "the site did not accept the user name"
	errCodeAgain     failure = "the site did not accept the one-time code"
	errNoCode        failure = "the site asked for a one-time code, and no totp_secret was given"
	errBadSecret     failure = "totp_secret is not a base32 secret"
	errEndlessLogin  failure = "the login had too many steps"
)

// afterSubmitting allows for a page that shows a message before it moves on.
var afterSubmitting = waitLimits{timer: 3 * time.Second, busy: 20 * time.Second}

// loginStep is the answer to loginStep, in page/signin.js.
type loginStep struct {
	URL string `json:"url"`
	// Username describes the field for it, and is "" when there is none.
	Username    string `json:"username"`
	Password    bool   `json:"password"`
	Code        bool   `json:"code"`
	CanContinue bool   `json:"can_continue"`
}

type loginValues struct {
	Username string `json:"username,omitempty"`
	Password string `json:"password,omitempty"`
	Code     string `json:"code,omitempty"`
}

// login is what has been sent so far.
type login struct {
	browser.SignIn
	// named lists the steps that asked for the user name alone.
	named                  []loginStep
	sentPassword, sentCode bool
}

func (t *tab) signIn(ctx context.Context, user browser.SignIn) error {
	l := &login{SignIn: user}
	t.traffic.setCause(cause{label: "Sign in"})
	defer t.traffic.setCause(cause{})
	for range maxLoginSteps {
		step, err := call[loginStep](ctx, t, "loginStep", l.sentPassword)
		if err != nil {
			return err
		}
		values, err := l.valuesFor(ctx, step)
		if err != nil {
			return err
		}
		t.activity.forget()
		switch {
		case values != loginValues{}:
			_, err = call[none](ctx, t, "submitLogin", values)
		// After the password, only a provider's question such as "Stay signed in?" is answered.
		case step.CanContinue && (!l.sentPassword || !t.isOwn(step.URL)):
			_, err = call[none](ctx, t, "continueLogin", l.sentPassword)
		case t.traffic.loadFailure() != "":
			return t.traffic.loadFailure()
		case l.sentPassword:
			t.record.setSignedIn()
			return nil
		default:
			return errNoLoginForm
		}
		if fatal(err) != nil {
			return err
		}
		if err := t.waitUntilIdle(ctx, afterSubmitting); err != nil {
			return err
		}
		if err := t.snapshot(ctx); err != nil {
			return err
		}
		// A step that led nowhere leaves its form in place, which is no verdict on the password.
		if why := t.traffic.loadFailure(); why != "" {
			return why
		}
	}
	if !l.sentPassword {
		return errNoLoginForm
	}
	return errEndlessLogin
}

func (t *tab) isOwn(address string) bool {
	return slices.ContainsFunc(t.gate.Scope().Origins(), func(origin string) bool { return strings.HasPrefix(address, origin+"/") })
}

// valuesFor gives what to enter at a step, which is nothing if it asks for nothing.
func (l *login) valuesFor(ctx context.Context, step loginStep) (values loginValues, err error) {
	asksName := func(earlier loginStep) bool { return earlier.Username == step.Username }
	switch {
	case step.Password && !l.sentPassword:
		l.sentPassword = true
		values = loginValues{Username: l.Username, Password: l.Password}
		if step.Code && l.TOTPSecret != "" {
			values.Code, err = l.code(ctx)
		}
	// A page may add the code's field to the form that it already shows.
	case step.Code && l.sentPassword && !l.sentCode && l.TOTPSecret != "":
		values.Code, err = l.code(ctx)
	case step.Password, l.sentPassword && slices.ContainsFunc(l.named, asksName):
		err = errPasswordAgain
	case step.Code && l.sentCode:
		err = errCodeAgain
	case step.Code && l.sentPassword:
		err = errNoCode
	case step.Username == "" || l.sentPassword:
	case slices.ContainsFunc(l.named, func(earlier loginStep) bool { return asksName(earlier) && earlier.URL == step.URL }):
		err = errNameAgain
	default:
		l.named = append(l.named, step)
		values.Username = l.Username
	}
	return values, err
}

func (l *login) code(ctx context.Context) (string, error) {
	l.sentCode = true
	if left := time.Until(time.Now().Truncate(codePeriod).Add(codePeriod)); left < codeMargin {
		select {
		case <-time.After(left):
		case <-ctx.Done():
			return "", context.Cause(ctx)
		}
	}
	code, err := totp.GenerateCode(strings.NewReplacer(" ", "", "-", "").Replace(l.TOTPSecret), time.Now())
	if err != nil {
		return "", errBadSecret
	}
	return code, nil
}
