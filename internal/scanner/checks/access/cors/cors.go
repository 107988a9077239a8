// Package cors finds private replies that any other site may read. A wildcard
// or a fixed list is no finding: browsers refuse credentials with the first,
// and the second is the remedy.
package cors

import (
	"context"
	"embed"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check"
	"assay/internal/scanner/crawl"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate/session"
	"assay/internal/scanner/page/diff"
	"assay/internal/scanner/page/formtoken"
)

//go:embed advice
var advice embed.FS

const (
	id                = "cors"
	originHeader      = "Access-Control-Allow-Origin"
	credentialsHeader = "Access-Control-Allow-Credentials"
)

// The techniques, by the origin that they present.
const (
	// ownPrefix begins with the site's host, so it also passes a test of the prefix.
	ownPrefix = "own-prefix"
	null      = "null"
	unrelated = "unrelated"
)

// Check finds CORS grants that expose a signed-in user's data.
func Check() check.Check {
	return check.Check{ID: id, Class: "cors", Advice: advice, Needs: check.Needs{Login: true}, Endpoint: search, Kinds: []check.Kind{kind()}}
}

func kind() check.Kind { return check.Kind{Name: id, Version: 1, Try: try} }

func search(ctx context.Context, env check.Env, visit *check.Visit) ([]check.Candidate, error) {
	if visit.Request.Method != http.MethodGet || !succeeded(visit.Reply) {
		return nil, env.Inapplicable(
			func(r crawl.Route) bool {
				return r.Method == http.MethodGet && r.Baseline.Status < http.StatusMultipleChoices
			},
			"No GET was found that succeeds. Check the credentials, or describe the API in api_description.")
	}
	techniques := []string{ownPrefix, null}
	if env.Mode == spec.Deep {
		techniques = append(techniques, unrelated)
	}
	return check.FirstShown(ctx, env, id, kind(), visit.Claim, techniques)
}

func try(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
	origin, err := foreignOrigin(claim, env.FreshMarker())
	if err != nil {
		return check.Attempt{}, err
	}
	request := claim.Template.Request()
	request.Probe = true
	// Another site can have cookies sent, but does not know the page's anti-forgery token.
	maps.DeleteFunc(request.Header, func(name string, values []string) bool {
		return formtoken.IsHeader(name) || formtoken.Is(name, strings.Join(values, ""))
	})
	request.Header.Set("Origin", origin)
	probe, err := env.Send(ctx, request)
	if err != nil || !grants(probe.Reply, origin) {
		return check.Attempt{Probe: probe}, err
	}

	// The anonymous request stands between two signed-in requests, so that what merely
	// changes with time is not taken for private.
	anonymous := request
	anonymous.Anonymous = true
	seen, err := env.SendAll(ctx, anonymous, request)
	if err != nil {
		return check.Attempt{}, err
	}
	control, again := seen[0], seen[1]
	private := diff.ContentOf(probe.Reply).Intersect(diff.ContentOf(again.Reply)).Minus(diff.ContentOf(control.Reply))
	if len(private) == 0 || !succeeded(probe.Reply) || control.Reply.Status >= http.StatusInternalServerError {
		return check.Attempt{Probe: probe, Doubt: "The foreign origin is granted access, but the reply could not be shown to be private."}, nil
	}

	attempt := check.Attempt{
		Shown: true, Probe: probe, Control: &control,
		Detail:   "It granted access to the origin " + origin + ", which anyone can present.",
		Evidence: originHeader + ": " + origin, Headers: []string{originHeader, credentialsHeader, "Vary"},
	}
	if !slices.ContainsFunc(probe.Reply.Credentials, browserAttaches) {
		attempt.Variant = "token"
	}
	return attempt, nil
}

func foreignOrigin(claim check.Claim, marker string) (string, error) {
	switch claim.Technique {
	case null:
		return "null", nil
	case unrelated:
		return "https://" + check.OffSiteHost(marker), nil
	case ownPrefix:
		own, err := url.Parse(claim.Template.Origin())
		if err != nil {
			return "", err
		}
		// An IPv6 address cannot be part of a name.
		return own.Scheme + "://" + strings.ReplaceAll(own.Hostname(), ":", "x") + "." + check.OffSiteHost(marker), nil
	default:
		return "", claim.UnknownTechnique()
	}
}

// grants is as strict as a browser: one header of each, and an exact match.
func grants(reply *endpoint.Response, origin string) bool {
	return slices.Equal(reply.Header.Values(originHeader), []string{origin}) &&
		slices.Equal(reply.Header.Values(credentialsHeader), []string{"true"})
}

func succeeded(reply *endpoint.Response) bool {
	return reply.Status >= http.StatusOK && reply.Status < http.StatusMultipleChoices
}

func browserAttaches(credential endpoint.Placeholder) bool {
	return (credential.Variable == session.CookieVariable && !credential.Acquired) ||
		credential.Variable == session.BasicVariable || credential.Variable == session.UserVariable
}
