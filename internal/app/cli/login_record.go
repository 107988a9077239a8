package cli

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"assay/internal/app/cli/scanfile"
	"assay/internal/app/local"
	"assay/internal/domain/account"
	"assay/internal/domain/scan"
	"assay/internal/platform/english"
	"assay/internal/platform/lists"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/auth/recording"
	"assay/internal/scanner/auth/signin"
	"assay/internal/scanner/browser"
	"assay/internal/scanner/browser/chromium"
)

// The variables that a recorded login refers to. Further secrets are numbered from 1.
const (
	passwordVariable = "LOGIN_PASSWORD"
	totpVariable     = "LOGIN_TOTP_SECRET"
	secretVariable   = "LOGIN_SECRET_%d"
)

// loginRecording is the work of assay login --record.
type loginRecording struct {
	wanted, force bool
	output        string
	loginOrigins  []string

	recorder browser.Recorder
}

func (r *loginRecording) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.BoolVar(&r.wanted, "record", false, "open a browser, save the steps by which you log in, and try them")
	flags.StringVar(&r.output, "output", defaultConfig, "with --record: save the settings and the login in this `FILE`")
	flags.BoolVar(&r.force, "force", false, "with --record: replace that file if it exists")
	flags.StringArrayVar(&r.loginOrigins, "login-origin", nil, "with --record: the `URL` of an identity provider's origin; repeatable")
}

// prepare finds out, before anyone logs in, whether a recording can be made and kept.
func (r *loginRecording) prepare(env Env, cmd *cobra.Command) (err error) {
	if !r.wanted {
		if slices.ContainsFunc([]string{"output", "force", "login-origin"}, cmd.Flags().Changed) {
			return usage("--output, --force and --login-origin need --record")
		}
		return nil
	}
	if r.output == "" || r.output == "-" {
		return usage("--output must name a file")
	}
	if _, err := os.Lstat(r.output); err == nil && !r.force {
		return usage("%s exists: name another file with --output, or replace it with --force", r.output)
	}
	if err := checkWritable(r.output); err != nil {
		return err
	}
	r.recorder, err = chromium.NewRecorder(env.getenv)
	return err
}

// run records and saves a login. It gives the request as the saved file has it, with what was typed for its variables.
// Target is the command's argument, or "".
func (r *loginRecording) run(ctx context.Context, env Env, h *local.Deployment, operator account.Caller,
	asked requestFlags, request scan.Request, target string) (scan.Request, error) {
	earlier := cmp.Or(request.Authentication, &spec.Authentication{})
	auth := spec.Authentication{Type: spec.AuthBrowser, LoginOrigins: r.loginOrigins}
	if earlier.Type == spec.AuthForm || earlier.Type == spec.AuthBrowser {
		auth.LoginURL, auth.LoginOrigins = earlier.LoginURL, slices.Concat(earlier.LoginOrigins, r.loginOrigins)
	}
	// Permission is established for a whole login. Its password is not known yet, and this one is never sent.
	auth.Password, request.Authentication = rand.Text(), &auth
	authorised, err := h.Service.Scans.AuthoriseLogins(ctx, operator, request)
	if err != nil {
		return request, err
	}
	out := env.printer(env.Stderr)
	out.line("Log in in the browser's window, and close it as soon as you are logged in.")
	login, err := h.Pipeline.RecordLogin(ctx, authorised, r.recorder)
	if err != nil {
		return request, fmt.Errorf("%w. Nothing was saved", err)
	}
	saved, typed := withPlaceholders(auth, login)
	if err := r.save(configPath(asked.config), target, saved); err != nil {
		return request, err
	}
	out.line("Saved %s in %s. To use it, set %s.", english.Count(len(login.Steps), "step"), r.output,
		english.List(slices.Sorted(maps.Keys(typed))))
	if login.Code != "" {
		if typed[totpVariable] = cmp.Or(env.getenv(totpVariable), earlier.TOTPSecret); typed[totpVariable] == "" {
			return request, exit{exitIncomplete, fmt.Errorf("the steps were not tried, since a one-time code works once: set %s to the secret "+
				"that set up the second factor, and run assay login --config %s", totpVariable, r.output)}
		}
		out.line("Trying them once there is a new one-time code.")
		if err := signin.AwaitOtherCode(ctx, typed[totpVariable], login.Code); err != nil {
			return request, err
		}
	}
	asked.config = r.output
	return asked.request(env.with(typed))
}

// withPlaceholders gives a login as it is saved, and what was typed for each of its variables.
func withPlaceholders(auth spec.Authentication, login recording.Login) (_ spec.Authentication, typed map[string]string) {
	typed = map[string]string{}
	refer := func(variable, value string) string {
		typed[variable] = value
		return "${" + variable + "}"
	}
	auth.LoginURL, auth.LoginOrigins = scanfile.Literal(auth.LoginURL), lists.Map(auth.LoginOrigins, scanfile.Literal)
	auth.Username, auth.Password = scanfile.Literal(login.Username), refer(passwordVariable, login.Password)
	for _, step := range login.Steps {
		if step.Secret {
			step.Value = refer(fmt.Sprintf(secretVariable, len(typed)), step.Value)
		} else {
			step.Value = scanfile.Literal(step.Value)
		}
		step.Selector, step.Text = scanfile.Literal(step.Selector), scanfile.Literal(step.Text)
		auth.Steps = append(auth.Steps, step)
	}
	if login.Code != "" {
		auth.TOTPSecret = refer(totpVariable, "")
	}
	return auth, typed
}

func (r *loginRecording) save(base, target string, auth spec.Authentication) error {
	content, err := scanfile.WithLogin(base, scanfile.Literal(strings.TrimSpace(target)), auth)
	if err != nil {
		return err
	}
	file, err := os.OpenFile(r.output, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, os.ErrExist) && r.force {
		return replaceFile(r.output, content)
	} else if err != nil {
		return err
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Close())
}

// with gives an environment in which these variables replace its own.
func (e Env) with(variables map[string]string) Env {
	own := e.LookupEnv
	e.LookupEnv = func(name string) (string, bool) {
		if value, replaced := variables[name]; replaced {
			return value, true
		}
		return own(name)
	}
	return e
}
