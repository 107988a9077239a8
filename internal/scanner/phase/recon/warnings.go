package recon

import (
	"fmt"
	"net/http"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanner/crawl"
	"assay/internal/scanner/phase"
)

func crawlWarnings(notes crawl.Notes, limits crawl.Limits, hasBrowser bool) []outcome.Warning {
	var warnings []outcome.Warning
	browserRemedy := "Install Chromium or set ASSAY_BROWSER, or give the API's description in api_description."
	if hasBrowser {
		browserRemedy = "Use a deeper mode, or mend what the other warnings say of the browser."
	}
	if notes.Capped {
		warnings = append(warnings, outcome.Warning{
			Code: "crawl_limit", Incomplete: true,
			Message: fmt.Sprintf("The crawl reached this mode's limit of %d pages or %d links deep, with new routes still unread.",
				limits.Pages, limits.Depth),
			Remedy: "Use a deeper mode, or scan the site in parts with scope.include.",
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
			Remedy: "Leave anti-forgery cookies out of authentication so that the site can set its own, " +
				"give a token that scripts send in headers, " +
				"or scan a test system with the token check switched off.",
		}},
		{notes.CutOff, outcome.Warning{
			Code:    "reply_cut_off",
			Message: "Some replies were too long, too dense, too slow or compressed in an unknown way, and were not read whole",
			Remedy:  "Put streams and large downloads in scope.exclude.",
		}},
		{notes.Folded, outcome.Warning{
			Code:    "variants_sampled",
			Message: "Only a sample of the values and combinations of parameters was read or tested on these routes",
			Remedy:  "Use a deeper mode if their values select different pages.",
		}},
	} {
		if len(note.places) > 0 {
			note.Message += ": " + phase.Examples(note.places) + "."
			warnings = append(warnings, note.Warning)
		}
	}
	return warnings
}

func loginRequiredWarning(atStart bool) outcome.Warning {
	return outcome.Warning{
		Code: "login_required", Incomplete: atStart,
		Message: "Some pages ask for a login, and what lies behind them was not tested.",
		Remedy:  phase.LoginRemedy,
	}
}

func loginUnconfirmedWarning(u *phase.User, siteHasLogin bool) outcome.Warning {
	return outcome.Warning{
		Code: "login_unconfirmed", Incomplete: siteHasLogin,
		Message: "No page looked different with the credentials " + u.Source() + " than without, so they may not have worked.",
		Remedy:  "Check authentication, and start the scan at a page that needs the login.",
	}
}

func unavailableWarning() outcome.Warning {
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
		w.Code, w.Remedy = "firewall", phase.FirewallRemedy
	}
	return w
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
		Message: fmt.Sprintf("Of the API description, %d parts could not be imported, and were not tested: %s.",
			len(skipped), phase.Examples(skipped)),
		Remedy: "Correct them. What a $ref names must be in the description's folder, or at an address in scope.",
	}}
}
