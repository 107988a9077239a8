package scanner

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanner/crawl"
)

const (
	maxExamples      = 3
	maxExampleLength = 160

	headersRemedy = "Let the scanner through the firewall, or give the header that it requires in headers."
)

// limitingWarnings are about the target, and bear on every check.
func (s *Scan) limitingWarnings() []outcome.Warning {
	var warnings []outcome.Warning
	for _, w := range s.state.Warnings {
		w.Message = s.gate.Redactor().Text(w.Message)
		warnings = append(warnings, w)
	}
	for _, u := range s.users {
		if state := u.loginState(); state.Lost && s.state.Failure == "" {
			warnings = append(warnings, outcome.Warning{
				Code: "login_lost", Incomplete: true,
				Message: "The credentials " + u.source() + " stopped working during the scan, so pages behind the login were not wholly tested.",
				Remedy:  cmp.Or(state.Rejection, "Use credentials that outlast the scan or a type that logs in by itself, and put any address that ends the session in scope.exclude."),
			})
		}
	}
	if wall := s.state.Firewall; wall.blocksNearlyAll() {
		warnings = append(warnings, outcome.Warning{
			Code: "firewall", Incomplete: true, Remedy: headersRemedy,
			Message: fmt.Sprintf("The probes of %d of %d parameters were refused, as a firewall does, so they may not have reached the application.", wall.Walled, wall.Inputs),
		})
	}
	return warnings
}

func (s *Scan) failedCheckWarnings() []outcome.Warning {
	var failed []string
	var cause string
	for _, c := range s.checks {
		if t := s.state.Tallies[c.ID]; t.Failed > 0 {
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

func crawlWarnings(notes crawl.Notes, limits crawl.Limits, hasBrowser bool) []outcome.Warning {
	var warnings []outcome.Warning
	browserRemedy := "Install Chromium or set ASSAY_BROWSER, or give the API's description in api_description."
	if hasBrowser {
		browserRemedy = "Use a deeper mode, or mend what the other warnings say of the browser."
	}
	if notes.Capped {
		warnings = append(warnings, outcome.Warning{
			Code: "crawl_limit", Incomplete: true,
			Message: fmt.Sprintf("The crawl reached this mode's limit of %d pages or %d links deep, with new routes still unread.", limits.Pages, limits.Depth),
			Remedy:  "Use a deeper mode, or scan the site in parts with scope.include.",
		})
	}
	if notes.BrowserCapped {
		warnings = append(warnings, outcome.Warning{
			Code:    "browser_limit",
			Message: fmt.Sprintf("The browser ran this mode's limit of %d pages. The scripts of the others were only read.", limits.Browsed),
			Remedy:  "Use a deeper mode, or scan the site in parts with scope.include.",
		})
	}
	for _, note := range []struct {
		places []string
		outcome.Warning
	}{
		{notes.Shells, outcome.Warning{
			Code: "browser_needed", Incomplete: true,
			Message: "Scripts build these pages, and no browser ran them, so only the calls written plainly in the scripts were found",
			Remedy:  browserRemedy,
		}},
		{notes.BrowserTrouble, outcome.Warning{
			Code:    "browser_trouble",
			Message: "The browser did not finish with some pages",
			Remedy:  "Put pages that never stop loading in scope.exclude, or raise limits.requests_per_second.",
		}},
		{notes.OutsideAPIs, outcome.Warning{
			Code: "api_out_of_scope", Incomplete: true,
			Message: "The site calls origins that seem to be its own, but are not in scope",
			Remedy:  "Add them to scope.origins (--origin on the command line).",
		}},
		{notes.Unanswered, outcome.Warning{
			Code: "pages_unanswered", Incomplete: true,
			Message: "Some pages gave no reply, and were not tested",
			Remedy:  "Scan again when they answer, or put them in scope.exclude.",
		}},
		{notes.TokenRefused, outcome.Warning{
			Code: "form_token_refused", Incomplete: true,
			Message: "Some forms or calls want an anti-forgery token that the scan could not supply, and were not tested",
			Remedy: "Leave anti-forgery cookies out of authentication so that the site can set its own, give a token that scripts send in headers, " +
				"or scan a test system with the token check switched off.",
		}},
		{notes.CutOff, outcome.Warning{
			Code:    "reply_cut_off",
			Message: "Some replies were too long, too slow or compressed in an unknown way, and were cut off",
			Remedy:  "Put streams and large downloads in scope.exclude.",
		}},
		{notes.Folded, outcome.Warning{
			Code:    "variants_sampled",
			Message: fmt.Sprintf("Only %d different parameter values were followed on these routes", limits.Variants),
			Remedy:  "Use a deeper mode if their values select different pages.",
		}},
	} {
		if len(note.places) > 0 {
			note.Message += ": " + examples(note.places) + "."
			warnings = append(warnings, note.Warning)
		}
	}
	return warnings
}

func budgetWarning(message string) outcome.Warning {
	return outcome.Warning{
		Code: "budget_spent", Incomplete: true, Message: message,
		Remedy: "Raise limits.max_requests, limits.max_duration_seconds or the rate, use a deeper mode, or narrow the scope.",
	}
}

func loginRequiredWarning(atStart bool) outcome.Warning {
	return outcome.Warning{
		Code: "login_required", Incomplete: atStart,
		Message: "Some pages ask for a login, and what lies behind them was not tested.",
		Remedy:  "Supply a test user's credentials in authentication.",
	}
}

func loginUnconfirmedWarning(u *user, siteHasLogin bool) outcome.Warning {
	return outcome.Warning{
		Code: "login_unconfirmed", Incomplete: siteHasLogin,
		Message: "No page looked different with the credentials " + u.source() + " than without, so they may not have worked.",
		Remedy:  "Check authentication, and start the scan at a page that needs the login.",
	}
}

func outageWarning() outcome.Warning {
	return outcome.Warning{
		Code: "site_unavailable", Incomplete: true,
		Message: "The site showed nothing but a maintenance or outage notice, so the application was not tested.",
		Remedy:  "Scan again when the application is up, or give the header that bypasses the notice in headers.",
	}
}

func startRefusedWarning(status int) outcome.Warning {
	w := outcome.Warning{
		Code: "no_pages", Incomplete: true,
		Message: fmt.Sprintf("The start URL answered with status %d, and no working page was found.", status),
		Remedy:  "Start the scan at a page of the application that links to the rest.",
	}
	if status == http.StatusForbidden || status == http.StatusNotAcceptable {
		w.Code, w.Remedy = "firewall", headersRemedy
	}
	return w
}

// examples quotes the first few items, which a target or a user wrote.
func examples(items []string) string {
	var quoted []string
	for _, item := range items[:min(len(items), maxExamples)] {
		quoted = append(quoted, fmt.Sprintf("%.*q", maxExampleLength, item))
	}
	if len(items) > maxExamples {
		quoted = append(quoted, "and others")
	}
	return strings.Join(quoted, ", ")
}

func noDescriptionWarning(wanted bool) outcome.Warning {
	return outcome.Warning{
		Code: "api_description_not_covered", Incomplete: wanted,
		Message: "No API description was given or found, so only the routes that links and scripts show were tested.",
		Remedy:  "Give one in api_description (--api-description on the command line).",
	}
}

func emptyDescriptionWarning() outcome.Warning {
	return outcome.Warning{
		Code: "api_description_empty", Incomplete: true,
		Message: "The API description holds no operation that can be requested.",
		Remedy:  "Give a description that has paths, queries or requests.",
	}
}

func skippedOperationsWarnings(skipped []string, incomplete bool) []outcome.Warning {
	if len(skipped) == 0 {
		return nil
	}
	return []outcome.Warning{{
		Code: "api_operations_skipped", Incomplete: incomplete,
		Message: fmt.Sprintf("Of the API description, %d parts could not be imported, and were not tested: %s.", len(skipped), examples(skipped)),
		Remedy:  "Correct them, and put whatever the description refers to into the one file.",
	}}
}
