package exposure

import (
	"cmp"
	"context"
	"net/http"
	"regexp"
	"slices"

	"assay/internal/scanner/check"
	"assay/internal/scanner/redact"
)

const (
	secretID = "exposed-secret"
	// Scripts are looked for on maxLayouts unlike pages, and maxScripts are read.
	maxLayouts, maxScripts = 8, 40
)

// Secrets finds keys of well-known formats in pages and in the site's own scripts.
func Secrets() check.Check {
	return check.Check{
		ID: secretID, Class: "exposed_secrets", Advice: advice, SiteWide: true, Endpoint: searchPage, Site: searchScripts,
		Kinds: []check.Kind{secretKind},
	}
}

var secretKind = check.Kind{Name: secretID, Version: 1,
	Try: func(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
		exchange, err := read(ctx, env, claim.Template.URL)
		if err != nil {
			return check.Attempt{}, err
		}
		return judgeSecrets(env, exchange), nil
	}}

// judgeSecrets never tries a key, and teaches each to the redactor.
func judgeSecrets(env check.Env, exchange check.Exchange) check.Attempt {
	attempt := check.Attempt{Probe: exchange}
	if exchange.Reply.Status != http.StatusOK {
		return attempt
	}
	for what, key := range redact.KeysIn(exchange.Reply.Text()) {
		env.User.Gate.Redactor().Learn(key)
		attempt.Shown, attempt.Evidence = true, cmp.Or(attempt.Evidence, "The reply holds "+what+".")
	}
	attempt.Detail = attempt.Evidence + " It was not tried, and is not shown."
	return attempt
}

func searchPage(_ context.Context, env check.Env, visit *check.Visit) ([]check.Candidate, error) {
	t := visit.Claim.Template
	isPage := t.Method == http.MethodGet && t.Token == nil && visit.Reply.IsHTML()
	switch {
	case isPage && judgeSecrets(env, visit.Exchange).Shown:
		return []check.Candidate{check.NewSiteWide(secretID, secretKind, visit.Claim)}, nil
	case isPage && visit.Reply.Truncated:
		return nil, check.CutOff
	default:
		return nil, nil
	}
}

var scriptName = regexp.MustCompile(`\.m?js(?:$|\?)`)

func searchScripts(ctx context.Context, env check.Env, address string) ([]check.Candidate, error) {
	queue := env.Layouts(address, maxLayouts)
	pages := len(queue)
	var found []check.Candidate
	var failure error
	for i := 0; i < len(queue); i++ {
		exchange, err := read(ctx, env, queue[i])
		if check.IsFatal(ctx, err) {
			return found, err
		}
		if err != nil {
			failure = check.Gravest(failure, unlessRefused(err))
			continue
		}
		if exchange.Reply.Truncated {
			failure = check.Gravest(failure, check.CutOff)
		}
		for _, script := range scriptsOf(exchange) {
			switch {
			case slices.Contains(queue, script):
			case len(queue) < pages+maxScripts:
				queue = append(queue, script)
			default:
				failure = check.Gravest(failure, check.Skipped("The site has more scripts than are read. Search its build for keys."))
			}
		}
		if i >= pages && judgeSecrets(env, exchange).Shown {
			claim := check.Claim{Template: check.Page(queue[i]), Marker: env.Marker, Baseline: check.BehaviourOf(exchange.Reply)}
			found = append(found, check.NewSiteWide(secretID, secretKind, claim))
		}
	}
	return found, failure
}

// scriptsOf gives the scripts of its own origin that a page loads, or that a script imports.
func scriptsOf(exchange check.Exchange) []string {
	scripts, _ := check.ScriptsOf(exchange)
	origin := check.Page(exchange.Request.URL).Origin()
	return slices.DeleteFunc(scripts, func(script string) bool { return check.Page(script).Origin() != origin })
}
