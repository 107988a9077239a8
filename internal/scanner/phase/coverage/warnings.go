package coverage

import (
	"cmp"
	"fmt"
	"strings"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanner/phase"
)

// limitingWarnings are about the target, and bear on every check.
func (r Report) limitingWarnings() []outcome.Warning {
	var warnings []outcome.Warning
	for _, w := range r.Status.Warnings {
		w.Message = r.Target.Gate.Redactor().Text(w.Message)
		warnings = append(warnings, w)
	}
	for _, u := range r.Target.Users {
		if state := u.LoginState(); state.Lost && r.Status.Failure == "" {
			warnings = append(warnings, outcome.Warning{
				Code: "login_lost", Incomplete: true,
				Message: "The credentials " + u.Source() + " stopped working during the scan, so pages behind the login were not wholly tested.",
				Remedy: cmp.Or(state.Rejection, "Use credentials that outlast the scan or a type that logs in by itself, "+
					"and put any address that ends the session in scope.exclude."),
			})
		}
	}
	if firewall := r.Found.Firewall; firewall.BlocksNearlyAll() {
		warnings = append(warnings, outcome.Warning{
			Code: "firewall", Incomplete: true, Remedy: phase.FirewallRemedy,
			Message: fmt.Sprintf("The probes of %d of %d parameters were refused, as a firewall does, so they may not have reached the application.",
				firewall.Blocked, firewall.Inputs),
		})
	}
	return warnings
}

func (r Report) failedCheckWarnings() []outcome.Warning {
	var failed []string
	var cause string
	for _, c := range r.Target.Checks {
		if t := r.Found.Tallies[c.ID]; t.Failed > 0 {
			failed, cause = append(failed, c.ID), t.Failure
		}
	}
	if len(failed) == 0 {
		return nil
	}
	return []outcome.Warning{{
		Code: "check_failed", Incomplete: true,
		Message: fmt.Sprintf("Some tests of %s could not be finished: %s.", strings.Join(failed, ", "), cause),
		Remedy:  "Scan again when the target is steady, lower limits.requests_per_second, or exclude the routes that fail.",
	}}
}
