// Package xxe finds XML parsers that load external entities. An internal entity
// that is expanded proves nothing, since sound parsers do that too.
package xxe

import (
	"context"
	"embed"
	"slices"

	"assay/internal/scanner/check"
	"assay/internal/scanner/check/oracle"
	"assay/internal/scanner/crawl"
	"assay/internal/scanner/endpoint"
)

//go:embed payloads.yaml
var payloadFile []byte

var payloads = check.MustDecode[struct {
	Fetches, Conditions, Callbacks oracle.Payloads
	Telltale                       string
}](payloadFile)

//go:embed advice
var advice embed.FS

const (
	id = "xxe"
	// maxValues bounds the elements of one body in which a file may show.
	maxValues = 6
	// element is the detail that names the element which holds the entity.
	element = "element"
	// location is the detail that says where the field is which holds the document, unless that is the body.
	location = "location"
	// mayWrite is why a request gets no system file: it might store the file, or act on what it says.
	mayWrite = "the request may write"
)

// Check finds external entities in requests with XML in their body or in a field, once for each route.
func Check() check.Check {
	return check.Check{ID: id, Class: "xxe", Advice: advice, Endpoint: search, AnyRequest: true, Submits: true,
		Applies: isXML,
		Kinds:   []check.Kind{fetches.Kind(), fileKind, fileOpen.Kind()}}
}

// search prefers the callback, which makes the server read nothing of its own.
func search(ctx context.Context, env check.Env, visit *check.Visit) ([]check.Candidate, error) {
	claim := visit.Claim
	if !sendsXML(claim.Template) {
		converted, accepted, err := asXML(ctx, env, visit)
		if err != nil {
			return nil, err
		} else if !accepted {
			return nil, env.Inapplicable(func(r crawl.Route) bool { return sendsXML(r.Template) },
				"No request with an XML body was found. If the application takes XML, describe such a request in api_description.")
		}
		visit, claim = converted, converted.Claim
	}
	values := slices.DeleteFunc(claim.Template.Parameters(), func(in endpoint.Input) bool { return !isXML(claim.Template, in) })
	if elements := slices.DeleteFunc(slices.Clone(values), isAttribute); len(elements) > 0 {
		values = elements
	}
	switch {
	case claim.Template.SignIn:
		return nil, oracle.OnLogin
	case len(values) == 0:
		return nil, check.Skipped("The XML body holds no value. Give another example in api_description.")
	}
	var searches []func() ([]check.Candidate, error)
	for i, in := range values[:min(len(values), maxValues)] {
		claim := claim
		claim.Details = map[string]string{element: in.Name}
		if in.In != endpoint.XML {
			claim.Details[location] = string(in.In)
		}
		if i == 0 && env.Callback != nil {
			searches = append(searches, func() ([]check.Candidate, error) {
				return fetches.SearchWith(ctx, env, id, claim, "general", "parameter")
			})
		}
		if oracle.OnlyReads(claim.Template) {
			searches = append(searches, func() ([]check.Candidate, error) {
				return check.FirstShown(ctx, env, id, fileKind, claim, []string{"unix", "windows"})
			})
		}
		if i == 0 {
			searches = append(searches, func() ([]check.Candidate, error) {
				return fileOpen.SearchWith(ctx, env, id, &check.Screening{Claim: claim, Baseline: visit.Reply}, nullDevice)
			})
		}
	}
	found, err := check.FirstProved(ctx, searches...)
	switch {
	case len(found) > 0 || err != nil:
		return found, err
	case !oracle.OnlyReads(claim.Template):
		return nil, oracle.NoSystemFile(mayWrite)
	case env.Callback == nil:
		return nil, check.Skipped("A parser that shows nothing needs an address of this service that the target can reach: set --callback-url.")
	}
	return nil, nil
}
