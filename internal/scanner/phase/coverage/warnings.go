package coverage

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check"
	"assay/internal/scanner/endpoint"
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
	if len(failed) == 0 || !r.Target.AwaySince().IsZero() {
		return nil
	}
	return []outcome.Warning{{
		Code: "check_failed", Incomplete: true,
		Message: fmt.Sprintf("Some tests of %s could not be finished: %s.", strings.Join(failed, ", "), cause),
		Remedy:  "Scan again when the target is steady, lower limits.requests_per_second, or exclude the routes that fail.",
	}}
}

// outageWarnings say when the target was not itself.
func (r Report) outageWarnings() []outcome.Warning {
	if since := r.Target.AwaySince(); !since.IsZero() {
		remedy := phase.SteadyRemedy
		if r.Target.Gate.Proxied() {
			remedy = "Check that the operator's proxy is running, and holds back no request. " + remedy
		}
		return []outcome.Warning{{
			Code: "target_away", Incomplete: true, Remedy: remedy,
			Message: "From " + since.UTC().Format(time.DateTime) + " UTC the target did not answer as the application, " +
				"for longer than the scan waits. What was left then was not tested.",
		}}
	}
	for _, state := range r.Target.Gate.Health() {
		if state.BeganInOutage {
			return []outcome.Warning{{
				Code: "target_away", Incomplete: true, Remedy: phase.SteadyRemedy,
				Message: "When the scan began the target answered every address alike, and later it did not, so the crawl may have missed pages.",
			}}
		}
	}
	if outages := r.Target.Gate.Outages(); outages > 0 && r.Status.Failure == "" {
		return []outcome.Warning{{
			Code:    "target_outage",
			Message: fmt.Sprintf("Outages of the target during the scan: %d. The scan waited, and probed again what fell in them.", outages),
			Remedy:  "If the scan caused them, lower limits.requests_per_second.",
		}}
	}
	return nil
}

// noInputsWarnings keeps a placeholder page, or a site whose every form is held, from passing.
func (r Report) noInputsWarnings(entries []entry) []outcome.Warning {
	isTested := func(e entry) bool { return e.isOwn() && e.isTested() }
	hasInputs := slices.ContainsFunc(entries, isTested) || len(r.Surface.Notes.Sockets) > 0
	probesInputs := slices.ContainsFunc(r.Target.Checks, func(c check.Check) bool { return c.Input != nil && r.Target.UnmetNeed(c) == "" })
	if hasInputs || !probesInputs || !r.Target.AwaySince().IsZero() || r.Status.Finished < len(spec.Phases) {
		return nil
	}
	w := outcome.Warning{
		Code: "no_inputs", Incomplete: true,
		Message: "No parameter, form or API call was found to test, as with a placeholder page in the application's place.",
		Remedy: "Check the target's address, and supply authentication or api_description if it needs them. " +
			"For a site that has no inputs, pass --allow-incomplete.",
	}
	if first, found := check.Find(entries, entry.isOwn); found {
		gap := first.summary()
		w.Message = "No parameter, form or API call could be tested. " + r.Target.Gate.Redactor().Name(gap.Reason)
		w.Remedy = cmp.Or(gap.Remedy, "The scan's inputs give the reason for each.")
	} else if slices.ContainsFunc(entries, func(e entry) bool { return e.input.In == endpoint.Cookie && e.isTested() }) {
		w.Message += " Cookies were probed, and none showed a sign of being read."
	}
	return []outcome.Warning{w}
}

// noChecksWarnings keeps a scan from passing whose chosen checks were all skipped.
func (r Report) noChecksWarnings(classes []outcome.Class) []outcome.Warning {
	cfg := r.Target.Config
	ran := slices.ContainsFunc(classes, func(class outcome.Class) bool { return class.Status != outcome.Skipped })
	first, found := check.Find(r.Target.Checks, func(c check.Check) bool { return cfg.Checks.Has(c.ID) })
	if ran || !found || cfg.Checks.IsZero() || cfg.DryRun || r.Status.Finished < len(spec.Phases) {
		return nil
	}
	class, _ := check.Find(classes, func(class outcome.Class) bool { return class.Name == first.Class })
	return []outcome.Warning{{
		Code: "no_checks", Incomplete: true, Message: "None of the chosen checks tested anything.", Remedy: class.Name + ": " + class.Reason,
	}}
}

// refusalWarnings has one for each remedy of the refusals that make a scan incomplete.
// A parameter that is only added leaves the request a duplicate, which a form may refuse.
// An input that was tested in another request for the same command is only listed.
func (r Report) refusalWarnings(entries []entry) []outcome.Warning {
	routes, tested := map[string][]string{}, map[string]bool{}
	for _, e := range entries {
		if e.isTested() {
			tested[e.key()] = true
		}
	}
	for _, e := range entries {
		if gap, found := check.Find(e.results, func(r result) bool { return r.Incomplete && r.Status == outcome.InputRefused }); found &&
			!e.input.IsName() && (e.isTested() || !tested[e.key()]) {
			routes[gap.Remedy] = append(routes[gap.Remedy], e.route.Method+" "+r.Target.Gate.Redactor().Name(e.route.Route))
		}
	}
	var warnings []outcome.Warning
	for _, remedy := range slices.Sorted(maps.Keys(routes)) {
		warnings = append(warnings, outcome.Warning{
			Code: "inputs_refused", Incomplete: true, Remedy: remedy,
			Message: "The application did not accept the requests of some routes, so their inputs were not tested: " +
				phase.Examples(check.Distinct(routes[remedy])) + ".",
		})
	}
	return warnings
}
