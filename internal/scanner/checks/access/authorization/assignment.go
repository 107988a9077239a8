package authorization

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"assay/internal/scanner/check"
	"assay/internal/scanner/check/owned"
	"assay/internal/scanner/crawl"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/lexicon"
	"assay/internal/scanner/page/password"
)

const (
	assignmentID = "mass-assignment"
	undoTimeout  = 15 * time.Second
)

// ownRecord matches an address that can only be the caller's own.
var ownRecord = lexicon.MustPattern("checks", "own_record_route")

var (
	wrappers = lexicon.MustList("checks", "record_wrapper")
	// looseName is a privilege's only when its value is a role's name.
	looseName = lexicon.MustPattern("checks", "vague_privilege_name")
)

// MassAssignment finds requests that store a member which only the application should set: a user's role, or a record's owner or approval.
func MassAssignment() check.Check {
	return check.Check{
		ID: assignmentID, Class: "privilege_escalation", Advice: advice, AnyRequest: true,
		// While the user has the role, any other check would see flaws that are not there.
		Last: true, InTurn: true, Parts: assignmentParts, Part: searchAssignments,
		Kinds: []check.Kind{assignmentKind, recordAssignmentKind, signUpKind},
	}
}

const ownRolePart = "own record"

func assignmentParts(env check.Env) []string {
	parts := []string{ownRolePart}
	for _, part := range owned.Parts(env, true) {
		if takesMembers(owned.Creator(env, part)) {
			parts = append(parts, part)
		}
	}
	for _, r := range env.Surface.Routes {
		if isJSONSignUp(r) {
			parts = append(parts, r.RouteKey())
		}
	}
	return check.Distinct(parts)
}

func searchAssignments(ctx context.Context, env check.Env, part string) ([]check.Candidate, error) {
	if part == ownRolePart {
		return searchOwnRole(ctx, env)
	}
	if r, isSignUp := check.Find(env.Surface.Routes, func(r crawl.Route) bool { return isJSONSignUp(r) && r.RouteKey() == part }); isSignUp {
		return searchSignUp(ctx, env, r.Template)
	}
	return searchRecordAssignments(ctx, env, owned.Creator(env, part))
}

var assignmentKind = check.Kind{Name: assignmentID, Version: 1, Costly: true, Exclusive: true, Try: tryAssignment}

// record is a user's own, by its members. It is read from one level down if a reply wraps it.
type record map[string]json.RawMessage

func readRecord(ctx context.Context, env check.Env, t endpoint.Template) (check.Exchange, record, error) {
	exchange, err := env.SendProbe(ctx, check.Page(t.URL))
	if err != nil {
		return exchange, nil, err
	}
	var r record
	_ = json.Unmarshal(exchange.Reply.Body, &r) // Any other reply holds no record.
	for _, wrapper := range wrappers.Entries() {
		if inner := (record{}); json.Unmarshal(r[wrapper], &inner) == nil && len(inner) > 0 {
			r = inner
		}
	}
	return exchange, r, nil
}

// raise gives the value of a member that grants more than it does now, or nil.
func (r record) raise(name string) json.RawMessage {
	now := string(r[name])
	higher := raised[strings.ToLower(strings.Trim(now, `"`))]
	switch {
	case higher == "" || !privilegeName.MatchString(name), !roleValue.MatchString(higher) && looseName.MatchString(name):
		return nil
	case strings.HasPrefix(now, `"`):
		return json.RawMessage(`"` + higher + `"`)
	default:
		return json.RawMessage(higher)
	}
}

func searchOwnRole(ctx context.Context, env check.Env) ([]check.Candidate, error) {
	if env.User.Authentication == nil {
		return nil, check.Skipped("It needs a logged-in user: supply authentication.")
	}
	var found []check.Candidate
	tried := false
	for _, route := range env.Surface.Routes {
		t := route.Template
		if t.Method == http.MethodGet || t.Method == http.MethodDelete || t.As != "" || gate.SignsIn(t.Request()) ||
			!ownRecord.MatchString(t.Route) || len(recordInputs(t)) > 0 || !strings.HasPrefix(t.Body, "{") {
			continue
		}
		request := t.Request()
		if request.Probe, request.KeepsCredentials = true, true; env.User.Gate.Refusal(request) != nil {
			continue
		}
		_, own, err := readRecord(ctx, env, t)
		if err != nil {
			return found, err
		}
		for _, name := range slices.Sorted(maps.Keys(own)) {
			if own.raise(name) == nil {
				continue
			}
			tried = true
			claim := check.Claim{Template: t, Input: endpoint.Input{In: endpoint.JSON, Name: "/" + name}, Marker: env.Marker}
			more, err := check.FirstShown(ctx, env, assignmentID, assignmentKind, claim, []string{"own-role"})
			if found = append(found, more...); err != nil {
				return found, err
			}
		}
	}
	if !tried {
		return nil, check.Skipped("No JSON call that updates the user's own record and shows a role in it was found and allowed. " +
			"Set writes to all, or name the route in allow_writes.")
	}
	return found, nil
}

func tryAssignment(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
	name := strings.TrimPrefix(claim.Input.Name, "/")
	var body record
	if !ownRecord.MatchString(claim.Template.Path()) || json.Unmarshal([]byte(claim.Template.Body), &body) != nil || body == nil {
		return check.Attempt{}, claim.UnknownTechnique()
	}
	control, before, err := readRecord(ctx, env, claim.Template)
	higher := before.raise(name)
	if err != nil || higher == nil {
		return check.Attempt{Probe: control, Suspect: true, Doubt: "The user's record no longer shows a role that could be raised."}, err
	}
	update := func(ctx context.Context, value json.RawMessage) (check.Exchange, record, error) {
		for loggedIn := range body {
			if body[loggedIn] = before[loggedIn]; body[loggedIn] == nil || password.MayHold(loggedIn) {
				delete(body, loggedIn)
			}
		}
		body[name] = value
		request := claim.Template.Request()
		request.Body, _ = json.Marshal(body) // Its members were decoded from JSON.
		request.Probe, request.KeepsCredentials = true, true
		exchange, err := env.Send(ctx, request)
		if err != nil {
			return exchange, nil, err
		}
		_, after, err := readRecord(ctx, env, claim.Template)
		return exchange, after, err
	}
	probe, after, err := update(ctx, higher)
	if err == nil && string(after[name]) == string(before[name]) {
		return check.Attempt{Probe: probe, Fixed: true}, nil
	}
	// After an error too, since the change may have been made.
	undoing, cancel := unstoppable(ctx)
	defer cancel()
	_, restored, undoErr := update(undoing, before[name])
	undone := "It was put back."
	if undoErr != nil || string(restored[name]) != string(before[name]) {
		undone = "It could NOT be put back: set it to " + string(before[name]) + " by hand."
	}
	switch {
	case err != nil:
		return check.Attempt{}, fmt.Errorf("%w, after %s may have been raised. %s", err, name, undone)
	case after[name] == nil:
		return check.Attempt{Probe: probe, Suspect: true, Doubt: "The user's record could not be read after its role was raised. " + undone}, nil
	}
	return check.Attempt{
		Shown: true, Probe: probe, Control: &control, Evidence: fmt.Sprintf("%s was %s, and became %s.", name, before[name], after[name]),
		Detail:    "The user's own record showed the new value when it was read again. " + undone,
		CurlLimit: "it only raises the role: then read the record again, and put the role back",
	}, nil
}
