package crawl

import (
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"assay/internal/scanmodel/scope"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/apidesc"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/lexicon"
)

var (
	pathVariable  = regexp.MustCompile(`\{[^{}/]*\}`)
	apiBase       = lexicon.MustPattern("surface", "api_base")
	documentFile  = lexicon.MustPattern("surface", "document_file")
	documentation = lexicon.MustPattern("surface", "documentation")
)

// Described gives the visits for a description's operations, including those
// that the write policy refuses, which are only listed. target is the base, and
// from is the description's own address, or "".
func (f Fetcher) Described(d apidesc.Description, target, from string) []Visit {
	base, err := url.Parse(target)
	if err != nil {
		return nil
	}
	var visits []Visit
	prefix := f.missingPrefix(d, base, from)
	for _, op := range d.Operations {
		l := link{method: op.Method, query: op.Query, header: op.Header, body: op.Body, label: op.Label, call: true, invented: true}
		l.control.NeedsLogin = op.NeedsLogin
		l.ref = pathVariable.ReplaceAllStringFunc(op.Path, func(braced string) string {
			name := braced[1 : len(braced)-1]
			l.variables = append(l.variables, variable{name, op.Variables[name]})
			return variableMark
		})
		switch {
		case op.Path == "":
			l.ref = graphQLEndpoint(base, from)
		case slices.Contains(f.Gate.Scope().Origins(), op.Origin):
			l.ref = op.Origin + l.ref
		default:
			l.ref = scope.Origin(base) + prefix + l.ref
		}
		visit, ok := l.visit(base, f.Marker)
		if !ok {
			// Without its values, the operation can at least be listed.
			l.query, l.body = "", ""
			if visit, _ = l.visit(base, f.Marker); visit.URL == "" || len(visit.URL) > maxURLLength {
				continue
			}
			visit.Refusal = tooLong
		}
		visit.Source, visit.Page = Linked, ""
		if op.Method == http.MethodGet && visit.Refusal == "" {
			visit.Dependencies.Filters = op.Optional
		}
		visit = f.withMarker(visit)
		if refusal := f.judge(&visit, true); refusal != nil && refusal.Rule != gate.RuleWrites {
			continue
		}
		visits = append(visits, f.withoutSecrets(visit.withoutAccounts(nil, f.Marker)))
	}
	return visits
}

// missingPrefix gives the target's path if that is the API's base and the
// description, which then names no server, leaves it out.
func (f Fetcher) missingPrefix(d apidesc.Description, target *url.URL, from string) string {
	prefix := strings.TrimSuffix(target.EscapedPath(), "/")
	isDescription := target.String() == from || documentation.MatchString(path.Base(prefix)) || documentFile.MatchString(target.Path)
	if prefix == "" || isDescription || (f.Type != spec.API && !apiBase.MatchString(prefix)) {
		return ""
	}
	first, _, _ := strings.Cut(prefix[1:], "/")
	if slices.ContainsFunc(d.Operations, func(op apidesc.Operation) bool { return strings.HasPrefix(op.Path+"/", "/"+first+"/") }) {
		return ""
	}
	return prefix
}

// graphQLEndpoint takes from to be the endpoint unless it names a file that holds the schema.
func graphQLEndpoint(target *url.URL, from string) string {
	if u := resolve(target, from); from != "" && u != nil && !schemaFile.MatchString(u.Path) {
		return u.String()
	}
	if strings.Trim(target.Path, "/") == "" {
		return "/graphql"
	}
	return target.String()
}

var schemaFile = regexp.MustCompile(`(?i)\.(?:json|graphqls?|gql|sdl|txt)$|/(?:schema|sdl)/?$`)
