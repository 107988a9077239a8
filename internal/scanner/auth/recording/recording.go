// Package recording turns what a person did in a browser into the steps of a login, with the secrets apart.
package recording

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/browser"
)

// Login is a recorded login. Password, Code and the Value of a Secret step must never be written or shown.
type Login struct {
	Username, Password string
	// Code is the one-time code that was typed, if any.
	Code  string
	Steps []spec.BrowserStep
}

var oneTimeCode = regexp.MustCompile(`^\d{3,4}[ -]?\d{3,4}$`)

// Read makes a login of gestures. Whatever may be a secret is taken for one: all that is
// masked, looks like a code, repeats the password, or is typed once that has been sent.
func Read(gestures []browser.Gesture) (Login, error) {
	gestures = withoutCorrections(gestures)
	var login Login
	password := slices.IndexFunc(gestures, func(g browser.Gesture) bool { return isFill(g) && g.Masked && g.Value != "" })
	switch {
	case password < 0:
		return login, errors.New("no password was typed, so there is no login to save")
	case len(gestures) > spec.MaxBrowserSteps:
		return login, fmt.Errorf("the login took more than %d steps: close the window as soon as you are logged in", spec.MaxBrowserSteps)
	}
	login.Password = gestures[password].Value
	for i, g := range gestures {
		step := spec.BrowserStep{Action: g.Action, Selector: g.Selector, Text: g.Text, Value: g.Value, Optional: g.Optional}
		asksCode := g.Asks == spec.CredentialCode
		switch {
		case !isFill(g) || g.Value == "":
		case g.Value == login.Password:
			step.Credential, step.Value = spec.CredentialPassword, ""
		case oneTimeCode.MatchString(g.Value) && (asksCode || i > password && !g.Masked):
			step.Credential, step.Value, login.Code = spec.CredentialCode, "", g.Value
		case g.Masked, asksCode, strings.Contains(g.Value, login.Password),
			i > password && slices.ContainsFunc(gestures[password:i], submits):
			step.Secret = true
		case g.Asks == spec.CredentialUsername && (login.Username == "" || login.Username == g.Value):
			step.Credential, step.Value, login.Username = spec.CredentialUsername, "", g.Value
		}
		login.Steps = append(login.Steps, step)
	}
	return login, nil
}

func isFill(g browser.Gesture) bool { return g.Action == spec.StepFill }

func submits(g browser.Gesture) bool { return g.Action == spec.StepClick || g.Action == spec.StepEnter }

// withoutCorrections keeps each field's last value. Going back to a field after
// submitting also drops that attempt, since every login would otherwise repeat its failure.
func withoutCorrections(gestures []browser.Gesture) (kept []browser.Gesture) {
	for _, g := range gestures {
		earlier := slices.IndexFunc(kept, func(k browser.Gesture) bool {
			k.Value = g.Value
			return k == g
		})
		if earlier < 0 || !isFill(g) && g.Action != spec.StepSelect {
			kept = append(kept, g)
			continue
		}
		if kept[earlier] = g; submits(kept[len(kept)-1]) {
			kept = kept[:earlier+slices.IndexFunc(kept[earlier:], submits)]
		}
	}
	return kept
}
