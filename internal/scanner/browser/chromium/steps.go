package chromium

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/browser"
)

const (
	// An element gets this long to appear once the page is idle.
	stepWait, optionalStepWait = 5 * time.Second, 500 * time.Millisecond
	stepPoll                   = 100 * time.Millisecond

	errStepAbsent    failure = "found no element: the page may have changed, or refused an earlier step"
	errStepMalformed failure = "has a selector that is not CSS"
)

// followSteps logs in by the user's steps, each of which it takes once.
func (t *tab) followSteps(ctx context.Context, user browser.SignIn) error {
	l := &login{SignIn: user}
	t.traffic.setCause(cause{label: "Sign in"})
	defer t.traffic.setCause(cause{})
	for i, step := range user.Steps {
		obstacle, err := t.awaitElement(ctx, step)
		switch {
		case err != nil:
			return err
		case obstacle == errStepAbsent && step.Optional:
			continue
		case obstacle != "":
			return failure(fmt.Sprintf("step %d (%s) %s", i+1, step.Action, obstacle))
		}
		if err := t.takeStep(ctx, l, step); err != nil {
			return err
		}
	}
	last, err := call[loginStep](ctx, t, "loginStep", true)
	if err != nil {
		return err
	} else if last.Password {
		return errPasswordAgain
	}
	t.record.setSignedIn()
	return nil
}

// awaitElement gives "" once the step can be taken. It passes no value to the page.
func (t *tab) awaitElement(ctx context.Context, step spec.BrowserStep) (obstacle failure, _ error) {
	wait := stepWait
	if step.Value = ""; step.Optional {
		wait = optionalStepWait
	}
	for range wait / stepPoll {
		switch found, err := call[string](ctx, t, "findStep", step); {
		case fatal(err) != nil:
			return "", err
		case found == "ready":
			return "", nil
		case found == "malformed":
			return errStepMalformed, nil
		}
		time.Sleep(stepPoll)
	}
	return errStepAbsent, nil
}

func (t *tab) takeStep(ctx context.Context, l *login, step spec.BrowserStep) (err error) {
	switch step.Credential {
	case spec.CredentialUsername:
		step.Value = l.Username
	case spec.CredentialPassword:
		step.Value = l.Password
	case spec.CredentialCode:
		if step.Value, err = l.code(ctx); err != nil {
			return err
		}
	}
	t.activity.forget()
	if _, err := call[none](ctx, t, "takeStep", step); fatal(err) != nil {
		return err
	}
	if err := cmp.Or(t.waitUntilIdle(ctx, afterSubmitting), t.snapshot(ctx)); err != nil {
		return err
	}
	if why := t.traffic.loadFailure(); why != "" {
		return why
	}
	return nil
}
