package scan

import (
	"fmt"
	"slices"
	"strings"

	"assay/internal/platform/problem"
	"assay/internal/scanmodel/spec"
)

// normaliseSteps works on a copy, so that the caller's steps stay as they were.
func normaliseSteps(field string, auth *spec.Authentication) error {
	if len(auth.Steps) > spec.MaxBrowserSteps {
		return problem.Invalid(field+".steps", "has more than %d entries", spec.MaxBrowserSteps)
	}
	auth.Steps = slices.Clone(auth.Steps)
	for i := range auth.Steps {
		if err := normaliseStep(fmt.Sprintf("%s.steps[%d]", field, i), &auth.Steps[i], *auth); err != nil {
			return err
		}
	}
	return nil
}

func normaliseStep(field string, step *spec.BrowserStep, auth spec.Authentication) error {
	action, actionErr := problem.Choose(field+".action", step.Action, "", spec.StepActions)
	credential, credentialErr := problem.Choose(field+".credential", step.Credential, "", spec.Credentials)
	step.Action, step.Credential, step.Selector = action, credential, strings.TrimSpace(step.Selector)
	switch err := problem.First(actionErr, credentialErr); {
	case err != nil:
		return err
	case action == "":
		return problem.Invalid(field+".action", "is required")
	case step.Selector == "":
		return problem.Invalid(field+".selector", "is required; in YAML, quote one that begins with #")
	case credential != "" && (action != spec.StepFill || step.Value != ""):
		return problem.Invalid(field+".credential", "belongs to a fill that has no value")
	case step.Value != "" && action != spec.StepFill && action != spec.StepSelect:
		return problem.Invalid(field+".value", "belongs to fill and select")
	case step.Secret && step.Value == "":
		return problem.Invalid(field+".secret", "needs a value")
	case credential == spec.CredentialUsername && auth.Username == "", credential == spec.CredentialPassword && auth.Password == "":
		return problem.Invalid(field+".credential", "needs the login's %s", credential)
	case credential == spec.CredentialCode && auth.TOTPSecret == "":
		return problem.Invalid(field+".credential", "needs the login's totp_secret")
	}
	return nil
}
