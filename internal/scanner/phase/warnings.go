package phase

import (
	"errors"
	"fmt"
	"strings"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanner/browser"
	"assay/internal/scanner/gate"
)

const (
	maxExamples      = 3
	maxExampleLength = 160

	// FirewallRemedy goes with any warning that requests were blocked.
	FirewallRemedy = "Let the scanner through the firewall, or give the header that it requires in headers."
	// SteadyRemedy goes with whatever an outage or a failed request left untested.
	SteadyRemedy = "Scan again when the target is up and steady."
	// LoginRemedy goes with whatever the scan's users may not reach.
	LoginRemedy = "Supply a test user's credentials in authentication, and those of other roles in identities."
)

// BudgetWarning says that work was left undone for want of requests or time.
func BudgetWarning(message string) outcome.Warning {
	return outcome.Warning{
		Code: "budget_spent", Incomplete: true, Message: message,
		Remedy: "Raise limits.max_requests, limits.max_duration_seconds or the rate, use a deeper mode, or narrow the scope.",
	}
}

// Examples quotes the first few items, which a target or a user wrote.
func Examples(items []string) string {
	var quoted []string
	for _, item := range items[:min(len(items), maxExamples)] {
		quoted = append(quoted, fmt.Sprintf("%.*q", maxExampleLength, item))
	}
	if len(items) > maxExamples {
		quoted = append(quoted, "and others")
	}
	return strings.Join(quoted, ", ")
}

// Explain puts the error of a unit or a check in words that are safe to show.
func Explain(err error) string {
	for _, plain := range []error{browser.ErrUnavailable, browser.ErrCutShort} {
		if errors.Is(err, plain) {
			return plain.Error()
		}
	}
	if errors.Is(err, ErrInternal) || errors.Is(err, ErrTooSlow) {
		return err.Error()
	}
	return gate.Explain(err).Error()
}
