package scan

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"assay/internal/domain/account"
	"assay/internal/domain/target"
	"assay/internal/platform/ids"
	"assay/internal/platform/netguard"
	"assay/internal/platform/problem"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
)

// Authorisation is a request as it may run now, within the account's permission and the target's ceilings.
type Authorisation struct {
	AccountID string
	Spec      spec.Scan
	Guard     netguard.Guard
	Start     target.Address
	Baseline  Baseline
	// Lowered lists what the request asked for and did not get.
	Lowered []Lowered
}

// Origins lists every origin in scope, the target's first.
func (a Authorisation) Origins() []string {
	return append([]string{a.Start.Origin()}, a.Spec.Scope.Origins...)
}

// Lowered is a field whose value was above the target's ceiling.
type Lowered struct{ Field, Asked, Ceiling string }

// The fields that have a ceiling.
const (
	writesField      = "writes"
	allowWritesField = "allow_writes"
	rateField        = "limits.requests_per_second"
)

const defaultRequestsPerSecond = 50

func (l Lowered) refusal() error {
	if l.Field == allowWritesField {
		return problem.Invalid(l.Field,
			"needs a target whose ceiling for writes is all, and this one's is %s; "+
				"leave it out, or raise the ceiling with PATCH /targets/{id}", l.Ceiling)
	}
	return problem.Invalid(l.Field,
		"%s is above the target's ceiling of %s; ask for less, or raise the ceiling with PATCH /targets/{id}", l.Asked, l.Ceiling)
}

// Warnings tells the user what was lowered, and of a proxy.
func (a Authorisation) Warnings() []outcome.Warning {
	var warnings []outcome.Warning
	for _, l := range a.Lowered {
		message := fmt.Sprintf("The target's ceiling lowered %s from %s to %s.", l.Field, l.Asked, l.Ceiling)
		if l.Field == allowWritesField {
			message = fmt.Sprintf("The target's ceiling for writes is %s, so allow_writes was not applied.", l.Ceiling)
		}
		warnings = append(warnings,
			outcome.Warning{Code: "ceiling_applied", Message: message, Remedy: "Raise it with PATCH /targets/{id} if the target can take more."})
	}
	if a.Spec.Proxy != nil {
		warnings = append(warnings, outcome.Warning{
			Code:    "proxied",
			Message: "The scan went through the operator's proxy, and judged the replies as that passed them on. TLS was not tested.",
			Remedy:  "To test TLS, and to rule out changes by the proxy, scan without --proxy.",
		})
	}
	return warnings
}

// authorise establishes permission for a normalised request that starts at address.
func (s Service) authorise(ctx context.Context, accountID, scanID string, request stored, address target.Address) (Authorisation, error) {
	origins, err := originClaims("scope.origins", request.Scope.Origins)
	if err != nil {
		return Authorisation{}, err
	}
	visited, err := request.visitedClaims(address, origins)
	if err != nil {
		return Authorisation{}, err
	}
	start := target.Claim{Address: address, Field: "target", BeyondHTTP: request.Type == spec.Network || request.Type == spec.Full}
	permission, err := s.Targets.Permit(ctx, accountID, slices.Concat([]target.Claim{start}, origins, visited)...)
	if err != nil {
		return Authorisation{}, err
	}
	ceilings, asked := permission.Ceilings, request.Limits
	a := Authorisation{AccountID: accountID, Guard: permission.Guard, Start: address, Baseline: request.Baseline, Spec: spec.Scan{
		ID: scanID, Target: address.String(), Mode: request.Mode, Type: request.Type,
		Authentication: request.Authentication, Headers: request.Headers, TLS: request.TLS, Instructions: request.Instructions,
		Identities: request.Identities, APIDescription: request.APIDescription, Ports: permission.Guard.NamedPorts(), Retired: request.Retired,
		Scope:  spec.Scope{Include: request.Scope.Include, Exclude: slices.Concat(request.Scope.Exclude, ceilings.Exclude)},
		Writes: cmp.Or(request.Writes, spec.WritesCareful),
		Limits: spec.Limits{
			RequestsPerSecond:  min(cmp.Or(asked.RequestsPerSecond, defaultRequestsPerSecond), ceilings.RequestsPerSecond),
			MaxRequests:        within(asked.MaxRequests, request.Mode.MaxRequests()),
			MaxDurationSeconds: within(asked.MaxDurationSeconds, int(request.Mode.MaxDuration().Seconds())),
			MaxModelTokens:     within(asked.MaxModelTokens, request.Mode.MaxModelTokens()),
		},
		Rules: request.Rules, Checks: request.Checks, DryRun: request.DryRun, HiddenFromModel: !ceilings.AllowModel,
	}}
	for _, origin := range origins {
		a.Spec.Scope.Origins = append(a.Spec.Scope.Origins, origin.Origin())
	}
	if a.Spec.Writes.Exceeds(ceilings.Writes) {
		a.Spec.Writes = ceilings.Writes
	}
	if ceilings.Writes == spec.WritesAll {
		a.Spec.AllowWrites = request.AllowWrites
	}
	if s.Proxy != nil {
		a.Guard.Proxy, a.Spec.Proxy = s.Proxy, &spec.Proxy{CAPEM: s.Proxy.CAPEM}
	}
	a.Lowered = request.above(ceilings)
	return a, nil
}

// unauthorised describes a checked request that will not run, and permits nothing.
func (r *Request) unauthorised() Authorisation {
	return Authorisation{Start: r.start(), Spec: spec.Scan{Target: r.Target, Scope: r.Scope, Writes: spec.WritesNone}}
}

// above lists what a request asks that the ceilings do not permit.
func (r *Request) above(ceilings target.Ceilings) (lowered []Lowered) {
	if r.Writes.Exceeds(ceilings.Writes) {
		lowered = append(lowered, Lowered{writesField, string(r.Writes), string(ceilings.Writes)})
	}
	if len(r.AllowWrites) > 0 && ceilings.Writes != spec.WritesAll {
		lowered = append(lowered, Lowered{Field: allowWritesField, Ceiling: string(ceilings.Writes)})
	}
	if rate := r.Limits.RequestsPerSecond; rate > ceilings.RequestsPerSecond {
		lowered = append(lowered, Lowered{rateField, fmt.Sprint(rate), fmt.Sprint(ceilings.RequestsPerSecond)})
	}
	return lowered
}

// within gives a budget: what was asked, but no more than the ceiling, which is also the default.
func within(asked, ceiling int) int { return min(cmp.Or(asked, ceiling), ceiling) }

// reachTimeout is for each of up to two addresses, which must fit one API request.
const reachTimeout = 8 * time.Second

const unansweredRemedy = "Check the address and its port, that the site is up, and that no firewall or VPN keeps this service from it"

// chooseAddress finds the address of a new scan's target that is permitted and answers.
// With strict, asking for more than a ceiling is an error.
func (s Service) chooseAddress(ctx context.Context, accountID, scanID string, request stored, strict bool) (Authorisation, error) {
	addresses, err := target.ParseAddress("target", request.Target)
	if err != nil {
		return Authorisation{}, err
	}
	var refusal error
	var failures []string
	for _, address := range addresses {
		a, err := s.authorise(ctx, accountID, scanID, request, address)
		switch field, conflict := a.Spec.ProxyConflict(); {
		case problem.CodeOf(err) == problem.TargetNotAuthorized:
			refusal = cmp.Or(refusal, err)
			continue
		case err != nil:
			return Authorisation{}, err
		case conflict != "":
			return Authorisation{}, problem.Invalid(field, "%s", conflict)
		case strict && len(a.Lowered) > 0:
			return Authorisation{}, a.Lowered[0].refusal()
		case request.checkOverridden(a.Lowered) != nil:
			return Authorisation{}, request.checkOverridden(a.Lowered)
		case request.Type == spec.Network:
			// The host need not speak HTTP on any port.
			return a, nil
		}
		reaching, cancel := context.WithTimeout(ctx, reachTimeout)
		err = s.Scanner.Reach(reaching, a.Spec, a.Guard.DialContext)
		cancel()
		if err == nil {
			return a, nil
		}
		if len(addresses) > 1 {
			err = fmt.Errorf("over %s, %w", strings.ToUpper(address.Scheme), err)
		}
		failures = append(failures, err.Error())
	}
	if failures == nil {
		return Authorisation{}, refusal
	}
	hide := request.redactor(s.Scanner)
	return Authorisation{}, target.Unusable("target", hide(request.Target), strings.Join(failures, "; ")+". "+unansweredRemedy)
}

// Authorise establishes, for a scan under way, what it may do now. Permission
// and ceilings can have changed since it was created.
func (s Service) Authorise(ctx context.Context, scan Scan) (Authorisation, error) {
	request, err := s.request(ctx, scan)
	if err != nil {
		return Authorisation{}, err
	}
	if scan.Status == Running && scan.Window != nil && scan.Window.Seconds > 0 {
		request.Limits.MaxDurationSeconds = scan.Window.Seconds
	}
	return s.authoriseStored(ctx, scan, request)
}

func (s Service) authoriseStored(ctx context.Context, scan Scan, request stored) (Authorisation, error) {
	addresses, err := target.ParseAddress("target", request.Target)
	if err != nil {
		return Authorisation{}, err
	}
	return s.authorise(ctx, scan.AccountID, scan.ID, request, addresses[0])
}

// AuthoriseLogins establishes where a request's logins may be tried with no scan behind them. It
// is refused as a new scan of the same request would be, and stores nothing.
func (s Service) AuthoriseLogins(ctx context.Context, caller account.Caller, request Request) (Authorisation, error) {
	if err := problem.First(caller.May(ctx, s.Table, account.ScanCreated), request.checkUsedByType(), request.normalise()); err != nil {
		return Authorisation{}, err
	}
	if request.Authentication == nil && len(request.Identities) == 0 {
		return Authorisation{}, problem.Invalid("authentication", "is required, or identities: there is no login to try")
	}
	return s.chooseAddress(ctx, caller.AccountID, ids.New("login"), stored{Request: request}, true)
}

// AuthoriseReplay establishes what a replay with no scan behind it may do. It
// is refused as a new scan of the same request would be, and stores nothing.
func (s Service) AuthoriseReplay(ctx context.Context, caller account.Caller, request Request) (Authorisation, error) {
	if err := problem.First(caller.May(ctx, s.Table, account.ScanCreated), request.checkUsedByReplay(), request.normalise()); err != nil {
		return Authorisation{}, err
	}
	addresses, err := target.ParseAddress("target", request.Target)
	if err != nil {
		return Authorisation{}, err
	}
	a, err := s.authorise(ctx, caller.AccountID, ids.New("replay"), stored{Request: request}, addresses[0])
	if err == nil && len(a.Lowered) > 0 {
		err = a.Lowered[0].refusal()
	}
	return a, err
}
