package scan

import (
	"context"
	"errors"
	"net/http"
	"slices"

	"assay/internal/domain/account"
	"assay/internal/platform"
	"assay/internal/platform/lists"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/scope"
	"assay/internal/scanmodel/spec"
)

// SurfaceChanges is how what a scan reached differs from what an earlier one did.
type SurfaceChanges struct {
	Appeared, Gone []ChangedRoute
	// LostRoutes may still be there, but the later scan could not tell, or did not test them.
	LostRoutes  []ChangedRoute
	LostInputs  []LostInput
	LostClasses []LostClass
	Opened      []OpenedCell
}

// Lost counts the entries of lost coverage.
func (c SurfaceChanges) Lost() int { return len(c.LostRoutes) + len(c.LostInputs) + len(c.LostClasses) }

// LostInput is an input that was tested further before.
type LostInput struct {
	ChangedRoute
	Input outcome.Input `json:"input"`
}

// LostClass is a class of flaw that was tested further before.
type LostClass struct {
	Name   string              `json:"name"`
	Was    outcome.ClassStatus `json:"was" enum:"tested,partial"`
	Status outcome.ClassStatus `json:"status" enum:"partial,skipped"`
	Reason string              `json:"reason"`
}

// OpenedCell is a cell of the access matrix in which a user gets what they did not before.
type OpenedCell struct {
	Method string              `json:"method"`
	Path   string              `json:"path"`
	User   string              `json:"user"`
	Was    outcome.ReachResult `json:"was" enum:"different,denied"`
	Result outcome.ReachResult `json:"result" enum:"same,different"`
}

// Previous finds the last scan of the same application that had a result. Those of type network have a sequence of their own.
func (s Service) Previous(ctx context.Context, later Scan) (_ Scan, found bool, _ error) {
	return s.newestOf(ctx, later.AccountID, later.GroupKey(), later.ID, func(earlier Scan) bool {
		return earlier.HasResult() && (earlier.Type == spec.Network) == (later.Type == spec.Network)
	})
}

// SurfaceChanges compares two scans that have ended.
func (s Service) SurfaceChanges(ctx context.Context, earlier, later Scan) (c SurfaceChanges, _ error) {
	before, err := s.surfaceOf(ctx, earlier)
	if err != nil {
		return c, err
	}
	after, err := s.surfaceOf(ctx, later)
	if err != nil {
		return c, err
	}
	c.Appeared, c.Gone, c.LostRoutes = changedRoutes(before, after)
	c.LostInputs = lostInputs(before, after, c.LostRoutes)
	c.LostClasses = lostClasses(before.coverage.Classes, after.coverage.Classes)
	c.Opened = openedCells(before.coverage.Matrix, after.coverage.Matrix)
	return c, nil
}

// surface is what a scan was allowed to reach, and did.
type surface struct {
	Scan
	scope     *scope.Scope
	coverage  outcome.Coverage
	endpoints []outcome.Endpoint
	ledger    Ledger
	requests  outcome.RequestLog
}

func (s Service) surfaceOf(ctx context.Context, scan Scan) (surface, error) {
	request, err := s.request(ctx, scan)
	if err != nil {
		return surface{}, err
	}
	plan, rules := s.Scanner.Plan(request.Instructions), request.Scope
	rules.Exclude = slices.Concat(rules.Exclude, plan.Exclusions)
	found := surface{Scan: scan}
	if found.scope, err = scope.New(scan.Origin, rules); err == nil {
		found.scope, err = found.scope.Within(plan.Only)
	}
	if err != nil || scan.Run.Snapshot == "" {
		return found, err
	}
	return found, errors.Join(readPart(ctx, s, scan, coverageBlob, &found.coverage), readPart(ctx, s, scan, endpointsBlob, &found.endpoints),
		readPart(ctx, s, scan, ledgerBlob, &found.ledger), readPart(ctx, s, scan, requestsBlob, &found.requests))
}

// readPart leaves empty a part that the scan's version did not keep.
func readPart[T any](ctx context.Context, s Service, scan Scan, blob string, part *T) (err error) {
	_, *part, err = readSnapshot[T](ctx, s, account.Operator(scan.AccountID), scan.ID, blob)
	if errors.Is(err, platform.ErrNoBlob) && (blob == ledgerBlob || blob == requestsBlob) {
		return nil
	}
	return err
}

func lostClasses(before, after []outcome.Class) (lost []LostClass) {
	order := []outcome.ClassStatus{outcome.Skipped, outcome.Partial, outcome.Tested}
	for _, class := range after {
		at := slices.IndexFunc(before, func(earlier outcome.Class) bool { return earlier.Name == class.Name })
		if at >= 0 && slices.Index(order, class.Status) < slices.Index(order, before[at].Status) {
			lost = append(lost, LostClass{class.Name, before[at].Status, class.Status, class.Reason})
		}
	}
	return lost
}

// lostInputs leaves out those of the routes that are lost whole.
func lostInputs(before, after surface, lostRoutes []ChangedRoute) (lost []LostInput) {
	type place struct {
		route routeKey
		input outcome.Input
	}
	depths := map[outcome.InputStatus]int{outcome.InputPartial: 1, outcome.InputTested: 2}
	was, told := map[place]int{}, map[ChangedRoute]bool{}
	for _, row := range before.ledger.Rows {
		at := place{before.keyOf(before.ledger.Routes[row[0]]), before.ledger.Inputs[row[1]]}
		was[at] = max(was[at], depths[before.ledger.Verdicts[row.verdict()].Status])
	}
	for _, route := range lostRoutes {
		route.Reason = ""
		told[route] = true
	}
	for _, row := range after.ledger.Rows {
		route, input, verdict := after.ledger.Routes[row[0]], after.ledger.Inputs[row[1]], after.ledger.Verdicts[row.verdict()]
		if key := after.keyOf(route); depths[verdict.Status] < was[place{key, input}] && !told[after.changed(key, "")] {
			lost = append(lost, LostInput{after.changed(key, verdict.Reason), input})
		}
	}
	return lost
}

func openedCells(before, after []outcome.Access) (opened []OpenedCell) {
	for _, row := range after {
		rows := lists.Filter(before, func(earlier outcome.Access) bool { return earlier.Method == row.Method && earlier.Path == row.Path })
		if len(rows) == 0 {
			continue
		}
		for _, was := range rows[0].Users {
			at := slices.IndexFunc(row.Users, func(now outcome.Reach) bool { return now.Name == was.Name })
			if at < 0 {
				continue
			}
			now := row.Users[at]
			admitted := was.Result == outcome.Denied && now.Result != outcome.Denied && now.Status < http.StatusBadRequest
			// Content is compared with the first user's, so it says nothing when that is someone else.
			seesAnothers := was.Result == outcome.Different && now.Result == outcome.Same && at > 0 && rows[0].Users[0].Name == row.Users[0].Name
			if admitted || seesAnothers {
				opened = append(opened, OpenedCell{row.Method, row.Path, now.Name, was.Result, now.Result})
			}
		}
	}
	return opened
}
