package authorization

import (
	"context"
	"fmt"
	"regexp"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/auth/monitor"
	"assay/internal/scanner/check"
	"assay/internal/scanner/lexicon"
)

const (
	forcedID = "forced-browsing"
	// adminConsole is an administrator's page, by its address and its heading.
	adminConsole = "console"
	// personal is a page that only logged-in users are led to, and that names one of them.
	personal = "personal"
)

var (
	consoleHeading = lexicon.MustPattern("checks", "admin_heading")
	consoleContent = regexp.MustCompile(`(?i)<(?:form|table|button)\b|\w@[\w-]+\.\w`)
	publicPage     = lexicon.MustPattern("checks", "public_page")
	people         = lexicon.MustPattern("checks", "people_route")
	mailAddress    = regexp.MustCompile(`\w@[\w-]+\.\w`)
)

// ForcedBrowsing finds private pages that an anonymous visitor gets by asking for their address.
func ForcedBrowsing() check.Check {
	return check.Check{ID: forcedID, Class: "forced_browsing", Advice: advice, AnyRequest: true,
		Endpoint: searchForced, Kinds: []check.Kind{forcedKind}}
}

var forcedKind = check.Kind{Name: forcedID, Version: 1, Costly: true, Try: tryForced}

func searchForced(ctx context.Context, env check.Env, visit *check.Visit) ([]check.Candidate, error) {
	access, err := accessRow(ctx, env, visit)
	if err != nil || !onlyReads(visit) || visit.Route.Shell {
		return nil, err
	}
	var techniques []string
	shown := viewOf(visit.Exchange)
	_, anonymousFound := seenBy(visit, spec.Anonymous)
	if access != nil && access.Public && len(visit.Seen) > 0 && !anonymousFound && mentions(shown.content, env.User) &&
		(personalKind.MatchString(visit.Claim.Template.Route) || isForAdministrators(env, visit)) {
		techniques = append(techniques, personal)
	}
	if (access == nil || access.Public) && isConsole(shown) {
		if public, err := isMeantToBePublic(ctx, env, visit); err != nil {
			return nil, err
		} else if !public {
			techniques = append(techniques, adminConsole)
		}
	}
	return check.FirstShown(ctx, env, forcedID, forcedKind, withUsers(env, visit.Claim, "", env.User.Name, spec.Anonymous), techniques)
}

// isConsole recognises a page that calls itself an administrator's and has something to work or
// personal data to read, or an administrator's call that lists several people.
func isConsole(v view) bool {
	path, text := check.Page(v.Request.URL).Path(), v.Reply.Text()
	namedAsConsole := adminPath.MatchString(path) && !publicPage.MatchString(path)
	if len(v.content) == 0 || !namedAsConsole || monitor.HasLoginForm(v.Reply) || refusal.MatchString(text) {
		return false
	}
	if !v.Reply.IsHTML() {
		return len(mailAddress.FindAllString(text, 3)) > 1 && people.MatchString(path)
	}
	heading := consoleHeading.FindStringSubmatch(text)
	return heading != nil && !publicPage.MatchString(heading[1]) && consoleContent.MatchString(text)
}

func tryForced(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
	if claim.Technique != adminConsole && claim.Technique != personal {
		return check.Attempt{}, claim.UnknownTechnique()
	}
	probe, err := ownContent(ctx, env, spec.Anonymous, claim.Template)
	if err != nil {
		return check.Attempt{}, err
	}
	attempt := check.Attempt{Probe: probe.Exchange, Fixed: probe.isDenied()}
	if claim.Technique == personal {
		owner, known := env.As(claim.Details[ownerDetail])
		if !known {
			return attempt, check.Skipped("The proof needs the user whose data the page showed. Give that user's credentials, and test again.")
		}
		attempt.Shown = mentions(probe.content, owner.User)
		attempt.Evidence = fmt.Sprintf("The reply holds the login name of the user %s.", owner.User.Name)
		attempt.Detail = "The site leads only members to it, and it shows a stranger a member's own data."
	} else if attempt.Shown = isConsole(probe); attempt.Shown {
		attempt.Evidence = "The reply lists several people's e-mail addresses."
		attempt.Detail = "It is an administrator's page by its address and content, and asks for no login."
		if heading := consoleHeading.FindStringSubmatch(probe.Reply.Text()); heading != nil {
			attempt.Evidence, attempt.Excerpt = heading[1], check.EvidenceOnly
		}
	}
	if !attempt.Shown {
		return attempt, nil
	}
	missing, err := fetchAs(ctx, env, spec.Anonymous, check.Page(claim.Template.Origin()+"/"+env.FreshMarker()))
	attempt.Control = &missing.Exchange
	attempt.Detail += " A made-up address, the control, gives another reply."
	return attempt, err
}
