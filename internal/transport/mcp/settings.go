package mcp

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"assay/internal/domain/scan"
	"assay/internal/platform/problem"
	"assay/internal/scanmodel/spec"
	"assay/internal/transport/api/wire"
)

// Settings are the scan that a person configured. A tool's arguments can only narrow it.
type Settings struct{ request scan.Request }

// forAnyTarget are the fields that hold no secret and permit nothing. Any other, and so any new one, needs a target.
var forAnyTarget = []string{"target", "mode", "type", "name", "project", "scope", "writes", "dry_run", "checks", "limits", "webhooks"}

// NewSettings refuses settings that were meant for one target if they leave the choice of the target to the agent.
func NewSettings(request scan.Request) (Settings, error) {
	var badMode, badWrites error
	request.Mode, badMode = problem.Choose("mode", request.Mode, "", spec.Modes)
	request.Writes, badWrites = problem.Choose("writes", request.Writes, "", spec.WritePolicies)
	if err := problem.First(badMode, badWrites); err != nil || request.Target != "" {
		return Settings{request}, err
	}
	var fields map[string]json.RawMessage
	encoded, err := json.Marshal(request)
	if err := problem.First(err, json.Unmarshal(encoded, &fields)); err != nil {
		return Settings{}, err
	}
	bound := slices.DeleteFunc(slices.Sorted(maps.Keys(fields)), func(name string) bool { return slices.Contains(forAnyTarget, name) })
	if request.Writes == spec.WritesAll {
		bound = append(bound, "writes: all")
	}
	if len(request.Scope.Origins) > 0 {
		bound = append(bound, "scope.origins")
	}
	if len(bound) > 0 {
		return Settings{}, problem.Invalid("target", "name the URL to scan, or the agent could use these on any target: %s",
			strings.Join(bound, ", "))
	}
	return Settings{request}, nil
}

func (s Settings) liftsWritePolicy() bool {
	return s.request.Writes == spec.WritesAll || len(s.request.AllowWrites) > 0
}

func (s Settings) describeTarget() string {
	if s.request.Target == "" {
		return "Name the running application in target."
	}
	return "The target is already configured."
}

// isTarget allows for the scheme and the final slash that the service adds.
func (s Settings) isTarget(target string) bool {
	configured := strings.TrimRight(s.request.Target, "/")
	return slices.Contains([]string{configured, "http://" + configured, "https://" + configured}, strings.TrimRight(target, "/"))
}

// narrowed gives the configured scan as the agent asks for it.
func (s Settings) narrowed(in startScanInput) (scan.Request, error) {
	request := s.request
	mode, err := problem.Choose("mode", in.Mode, request.Mode, spec.Modes)
	switch {
	case err != nil:
		return request, err
	case request.Target == "" && in.Target == "":
		return request, problem.Invalid("target", "target is needed, such as http://localhost:3000")
	case request.Target != "" && in.Target != "" && !s.isTarget(in.Target):
		return request, problem.New(problem.Forbidden, "this server scans only its configured target: leave target out")
	case request.Mode != "" && slices.Index(spec.Modes, mode) > slices.Index(spec.Modes, request.Mode):
		return request, problem.New(problem.Forbidden, "this server scans no deeper than in %s mode", request.Mode)
	case len(request.Checks.Include) > 0 && !within(in.Checks, request.Checks.Include):
		return request, problem.New(problem.Forbidden, "checks can only be among %s", strings.Join(request.Checks.Include, ", "))
	}
	request.Target, request.Mode, request.DryRun = cmp.Or(request.Target, in.Target), mode, request.DryRun || in.DryRun
	if len(in.Checks) > 0 {
		request.Checks.Include = in.Checks
	}
	return request, nil
}

// checkRetest refuses a finding whose scan was allowed more than this server's are, since a retest runs as that scan did.
func (s Settings) checkRetest(check string, of wire.ScanDetail) error {
	own := s.request
	widest := slices.Index(spec.WritePolicies, cmp.Or(own.Writes, spec.WritesCareful))
	for _, setting := range []struct {
		name  string
		wider bool
	}{
		{"target", own.Target != "" && !s.isTarget(of.Target)},
		{"dry_run", own.DryRun},
		{"writes", slices.Index(spec.WritePolicies, of.Writes) > widest},
		{"allow_writes", !within(of.AllowWrites, own.AllowWrites)},
		{"scope.origins", !within(of.Scope.Origins, own.Scope.Origins)},
		{"scope.exclude", !within(own.Scope.Exclude, of.Scope.Exclude)},
		{"scope.include", len(own.Scope.Include) > 0 && (len(of.Scope.Include) == 0 || !within(of.Scope.Include, own.Scope.Include))},
		{"instructions", own.Instructions != "" && strings.TrimSpace(own.Instructions) != strings.TrimSpace(of.Instructions)},
		{"checks", !own.Checks.Has(check)},
	} {
		if setting.wider {
			return problem.New(problem.Forbidden, "the finding's scan went beyond this server's setting of %s: "+
				"call start_scan, which tests the application's earlier findings again", setting.name)
		}
	}
	return nil
}

func within(some, all []string) bool {
	return !slices.ContainsFunc(some, func(one string) bool { return !slices.Contains(all, one) })
}
