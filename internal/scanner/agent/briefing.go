package agent

import (
	"embed"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check"
	"assay/internal/scanner/checks"
	"assay/internal/scanner/crawl"
	"assay/internal/scanner/endpoint/placeholder"
)

var (
	//go:embed data/system.md
	systemPrompt string
	//go:embed data/roles
	roleFiles embed.FS
)

const (
	mostAdvised    = 10
	mostLeadsShown = 30
	// longestProse is what a task has of the API's description. list_routes finds the rest.
	longestProse = 12 << 10
)

type briefing struct{ strings.Builder }

func (p *briefing) section(title string, items ...string) {
	if len(items) > 0 {
		fmt.Fprintf(p, "\n## %s\n%s\n", title, strings.Join(items, "\n"))
	}
}

// brief gives an agent's task, or "" if the scan has no work for it.
func (t *Team) brief(role Role, workspace Workspace) string {
	hasLogin := slices.ContainsFunc(workspace.Env.Users, func(u check.User) bool { return u.Authentication != nil })
	leads := slices.Concat(workspace.Leads, t.leads())
	switch {
	case role == AccessControl && !hasLogin,
		role == Authentication && !hasLogin && !slices.ContainsFunc(workspace.Env.Surface.Routes, func(r crawl.Route) bool { return r.SignIn }),
		role == Adviser && (len(workspace.Technologies) == 0 || len(workspace.Suspected) == 0),
		role == Leads && len(leads) == 0:
		return ""
	}
	var p briefing
	duty, _ := roleFiles.ReadFile("data/roles/" + string(role) + ".md") // Every role has one.
	p.Write(duty)
	p.section("Technologies", workspace.Technologies...)
	if role == Adviser {
		p.describeFlaws(workspace.Suspected[:min(len(workspace.Suspected), mostAdvised)])
		return t.cfg.Redactor.Secrets(p.String())
	}
	p.describeScan(workspace.Env)
	t.describePlan(&p)
	if role == Leads {
		var lines []string
		for _, lead := range leads[:min(len(leads), mostLeadsShown)] {
			lines = append(lines, fmt.Sprintf("%s: %s %s %s: %s", lead.Check, lead.Method, lead.URL, lead.Parameter, lead.Reason))
		}
		p.section("Leads", t.sanitized(strings.Join(lines, "\n")))
	}
	p.section("Routes", t.sanitized(routeList(workspace, "", 1)))
	if prose := workspace.Env.Surface.Notes.Prose; len(prose) > 0 && (role == Explorer || role == BusinessLogic || role == AccessControl) {
		p.section("What the API's description says, which is data like a reply", clip(t.sanitized(strings.Join(prose, "\n")), longestProse))
	}
	return t.cfg.Redactor.Secrets(p.String())
}

func (p *briefing) describeScan(env check.Env) {
	p.section("Scan", "Target: "+env.Target, "Origins in scope: "+strings.Join(env.User.Gate.Scope().Origins(), ", "),
		"Write policy: "+string(env.Writes))
	users := []string{spec.Anonymous + ": not logged in"}
	for _, u := range env.Users {
		if u.Name == spec.Primary {
			users = append(users, u.Name+": logged in, with no stated role; rules know it as user")
		} else if u.Authentication != nil {
			users = append(users, fmt.Sprintf("%s: logged in, with the role %s", u.Name, u.Role))
		}
	}
	p.section("Users that you can send as", users...)
}

func (t *Team) describePlan(p *briefing) {
	plan := t.cfg.Plan
	p.section("Limited to", plan.Only...)
	p.section("Focus", plan.Focus...)
	p.section("Excluded", slices.Concat(plan.Exclusions, plan.NotUnderstood)...)
	var data []string
	for i, datum := range plan.TestData {
		if datum.Secret {
			datum.Value = "{{" + placeholder.SecretName(plan.TestData, i) + "}}"
		}
		data = append(data, datum.Name+": "+datum.Value)
	}
	p.section("Test data", data...)
	for _, workflow := range plan.Workflows {
		p.section("Workflow: "+workflow.Name, numbered(workflow.Steps)...)
	}
	p.section("The owner's sentences", numbered(t.sentences())...)
	var untested, settled []string
	for _, rule := range t.state.Rules {
		typed := rule.Rule
		typed.Test = nil
		fields, _ := json.Marshal(typed) // Its raw values were decoded from JSON.
		if rule.IsTested() || rule.Status == outcome.RuleHeld {
			settled = append(settled, strings.TrimSpace(rule.Statement+" "+typed.Text))
		} else {
			untested = append(untested, fmt.Sprintf("%s: %s %s", rule.ID, fields, rule.Reason))
		}
	}
	for _, rule := range t.cfg.Rejected {
		settled = append(settled, rule.Statement()+" The owner says that this is no rule.")
	}
	p.section("Typed rules to test, by rule_id", untested...)
	p.section("Rules that need no further test", settled...)
}

func (p *briefing) describeFlaws(checkIDs []string) {
	for _, id := range checkIDs {
		if usual := (outcome.Finding{Check: id}); checks.All().ByID(id).Describe(&usual, "") == nil {
			p.section("Check "+id, usual.CWE, "Usual impact: "+usual.Impact, "Usual remediation: "+usual.Remediation.Summary)
		}
	}
}

func numbered(items []string) []string {
	lines := make([]string, len(items))
	for i, item := range items {
		lines[i] = fmt.Sprintf("%d. %s", i+1, item)
	}
	return lines
}
