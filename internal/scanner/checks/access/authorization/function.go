package authorization

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check"
	"assay/internal/scanner/lexicon"
)

const (
	functionID   = "function-level-access"
	unprivileged = "ordinary-user"
	// unlinked is the same on a route that may lack only a link. It gives a lead.
	unlinked = "not-led"
)

var (
	adminPath = lexicon.MustPattern("checks", "admin_route")
	// staffPath is also how normal pages are named, such as /account/manage.
	staffPath = lexicon.MustPattern("checks", "staff_route")
)

// FunctionLevel finds an administrator's pages and calls that serve an unprivileged user.
func FunctionLevel() check.Check {
	return check.Check{
		ID: functionID, Class: "function_level_access_control", Advice: advice, Needs: check.Needs{SecondUser: true}, AnyRequest: true,
		Endpoint: searchFunctions, Kinds: []check.Kind{functionKind},
	}
}

var functionKind = check.Kind{Name: functionID, Version: 1, Costly: true, Try: tryFunction}

// isForAdministrators goes by the route's name, or else by who was led to it.
func isForAdministrators(env check.Env, visit *check.Visit) bool {
	notAdmin := func(s check.Seen) bool { return !isAdministrator(env, s.User) }
	return isNamedForAdministrators(visit) || (mayBeFunction(visit) && !slices.ContainsFunc(visit.Seen, notAdmin))
}

// mayBeFunction is false for a record, and for a route to which no crawl led.
func mayBeFunction(visit *check.Visit) bool {
	t := visit.Claim.Template
	return len(visit.Seen) > 0 && (len(recordInputs(t)) == 0 || staffPath.MatchString(t.Route))
}

func isAdministrator(env check.Env, user string) bool {
	as, known := env.As(user)
	return known && as.User.Authentication != nil && !IsUnprivileged(as.User)
}

// isNamedForAdministrators reads a command, as in ?page=admin, like a step of the path.
func isNamedForAdministrators(visit *check.Visit) bool {
	commands := strings.NewReplacer("=", "/", "&", "/").Replace(withAllInputs(visit.Route).Commands())
	return adminPath.MatchString(visit.Claim.Template.Route+" "+visit.Route.Operation) || adminPath.MatchString("/"+commands) ||
		isAdminOperation(visit.Claim.Template)
}

func searchFunctions(ctx context.Context, env check.Env, visit *check.Visit) ([]check.Candidate, error) {
	admin, hasAdmin := check.Find(loggedInUsers(env), func(u check.User) bool { return !IsUnprivileged(u) })
	viewers := unprivilegedUsers(env)
	if len(viewers) == 0 {
		return nil, noAdministrator
	} else if !hasAdmin {
		return searchNamed(ctx, env, visit, viewers[0])
	}
	var shared sharedScript
	if onlyReads(visit) && mayBeFunction(visit) && !isNamedForAdministrators(visit) {
		shared = sharedScriptOf(env, visit.Route)
	}
	isShared := len(shared.addresses) > 0
	access, err := accessRow(ctx, env, visit)
	switch {
	case err != nil || (!isShared && !isForAdministrators(env, visit)):
		return nil, err
	case !onlyReads(visit) && !visit.Claim.Template.SignIn:
		return nil, check.Skipped("An administrator's request that may write is not sent as another user. Test it by hand.")
	case access == nil || access.Public || isDeniedTo(access, viewers[0].Name):
		return nil, nil
	}
	claim := withUsers(env, visit.Claim, "", admin.Name, viewers[0].Name)
	technique := unprivileged
	mayOnlyLackLink := env.Surface.Notes.Capped || liesBelowPageOf(env.Surface, viewers[0].Name, claim.Template.Route)
	if isShared {
		if technique, err = screenTechnique(ctx, env, visit, shared, admin.Name); technique == "" {
			return nil, err
		}
	} else if mayOnlyLackLink && !isNamedForAdministrators(visit) {
		technique = unlinked
	}
	return check.FirstShown(ctx, env, functionID, functionKind, claim, []string{technique})
}

// liesBelowPageOf reports whether route belongs to a page, other than the root, that the user was shown.
func liesBelowPageOf(survey *check.Surface, user, route string) bool {
	for i, seen := range survey.Seen {
		page := survey.Routes[i]
		isParent := page.Route != "/" && strings.HasPrefix(route, strings.TrimSuffix(page.Route, "/")+"/")
		if isParent && page.Baseline.Status == http.StatusOK &&
			slices.ContainsFunc(seen, func(s check.Seen) bool { return s.User == user && !s.Denied }) {
			return true
		}
	}
	return false
}

func tryFunction(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
	if claim.Technique == named {
		return tryNamed(ctx, env, claim)
	}
	adminName, viewerName := claim.Details[ownerDetail], claim.Details[viewerDetail]
	page, err := ownContent(ctx, env, adminName, claim.Template)
	if err != nil {
		return check.Attempt{}, err
	}
	f := fetcher{env: env}
	probe := f.as(ctx, viewerName, claim.Template)
	anonymous := f.as(ctx, spec.Anonymous, claim.Template)
	if f.err != nil {
		return check.Attempt{}, f.err
	}
	secret := page.content.Minus(anonymous.content)
	switch {
	case len(secret) == 0 || refusal.MatchString(page.Reply.Text()):
		return inconclusive(probe, "The administrator is shown nothing there that a stranger is not."), nil
	case !probe.shows(secret):
		return notShown(ctx, env, claim, probe)
	case claim.Technique == unlinked:
		return suspect(probe,
			"An ordinary user gets a page that only an administrator was led to, but nothing else marks it as an administrator's."), nil
	}
	return check.Attempt{
		Shown: true, Probe: probe.Exchange, Control: &anonymous.Exchange, CurlLimit: twoUsers,
		Evidence: fmt.Sprintf("%s got %d of the %d parts of the reply that are particular to this page.",
			viewerName, len(secret.Intersect(probe.content)), len(secret)),
		Detail: fmt.Sprintf("The ordinary user %q got what the administrator %q gets. A stranger, who sent the control, does not.",
			viewerName, adminName),
	}, nil
}

// refusal is how a page with a success status turns its visitor away.
var refusal = lexicon.MustPattern("checks", "access_denied")
