package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"github.com/spf13/cobra"

	"assay/internal/platform/lists"
	"assay/internal/scanmodel/outcome"
	"assay/internal/transport/api/wire"
)

func rulesCommand(env Env) *cobra.Command {
	return group("rules", "List a scan's rules of business logic, and confirm or reject those of a model",
		listing[wire.ScanRule]{
			use: "list SCAN", short: "List a scan's rules, each with its source and what its test showed",
			path: "/scans/%s/rules", item: printRule,
		}.command(env),
		apiCommand(env, "confirm SCAN RULE", "Vouch for a rule: its deviation becomes a finding, and later scans test it with no model",
			send[wire.ScanRule](http.MethodPost, "/scans/%s/rules/%s/confirm", nil), printRule),
		apiCommand(env, "reject SCAN RULE", "Say that the application has no such rule, so that it is not proposed again",
			send[wire.ScanRule](http.MethodPost, "/scans/%s/rules/%s/reject", nil), printRule))
}

func printRule(out printer, r wire.ScanRule) {
	const indent = "          "
	out.line("")
	out.line("%s  %s", bold(strings.ToUpper(strings.ReplaceAll(string(r.Status), "_", " "))), r.ID)
	fact := func(label, text string) {
		if text != "" {
			out.prose(fmt.Sprintf("%s%-10s", indent, label+":"), text)
		}
	}
	fact("Rule", r.Statement)
	fact("Source", strings.TrimSpace(r.Source.Sentence()+" "+cmp.Or(r.Quote, r.Rule.Text)))
	if r.Status != outcome.RuleNeedsConfirmation && r.Status != outcome.RuleRejected {
		fact("Vouched", r.VouchedBy.Sentence())
	}
	fact("Why", r.Reason)
	for i, step := range r.Steps {
		fact(fmt.Sprint("Step ", i+1), step)
	}
	fact("Effect", r.Effect)
	fact("Needs", strings.Join(lists.Map(r.AllowWrites, func(entry string) string { return fmt.Sprintf("--allow-write '%s'", entry) }), " "))
	fact("Finding", r.FindingID)
}

// printUnconfirmed shows what awaits a user. A scan that is not kept cannot remember a confirmation, so the rule is given for typing.
func (r result) printUnconfirmed(out printer) {
	for _, rule := range r.Rules {
		if rule.Status != outcome.RuleNeedsConfirmation {
			continue
		}
		printRule(out, rule)
		if r.kept {
			out.line("          assay rules confirm|reject %s %s", r.Scan.ID, rule.ID)
		} else if typed, err := json.Marshal(rule.Rule); err == nil {
			out.line("          To confirm it, add this to rules in assay.yaml:")
			out.block("          - ", string(typed))
		}
	}
}

// printRuleCounts says how the rules fared, if the scan had any.
func printRuleCounts(out printer, rules []wire.ScanRule) {
	var parts []string
	for _, group := range lists.GroupBy(rules, func(r wire.ScanRule) outcome.RuleStatus { return r.Status }) {
		parts = append(parts, strings.ReplaceAll(string(group[0].Status), "_", " ")+": "+fmt.Sprint(len(group)))
	}
	if len(parts) > 0 {
		out.line("Rules:      %s", strings.Join(parts, ", "))
	}
	for _, rule := range rules {
		if rule.Status == outcome.RuleUntested && rule.VouchedBy != outcome.ByModel {
			out.prose("  - ", rule.Statement+" "+rule.Reason)
		}
	}
}
