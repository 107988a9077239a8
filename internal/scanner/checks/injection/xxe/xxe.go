// Package xxe finds XML parsers that load external entities. An internal entity
// that is expanded proves nothing, since sound parsers do that too.
package xxe

import (
	"cmp"
	"context"
	"embed"
	"regexp"
	"slices"
	"strings"

	"assay/internal/scanner/check"
	"assay/internal/scanner/check/oracle"
	"assay/internal/scanner/crawl"
	"assay/internal/scanner/endpoint"
)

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
		Kinds:   []check.Kind{fetchKind, fileKind, fileOpen.Kind()}}
}

// search prefers the callback, which makes the server read nothing of its own.
func search(ctx context.Context, env check.Env, visit *check.Visit) ([]check.Candidate, error) {
	claim := visit.Claim
	elements := slices.DeleteFunc(claim.Template.Parameters(), func(in endpoint.Input) bool {
		return !isXML(claim.Template, in) || strings.Contains(in.Name, "@")
	})
	switch {
	case !sendsXML(claim.Template):
		return nil, env.Inapplicable(func(r crawl.Route) bool { return sendsXML(r.Template) },
			"No request with an XML body was found. If the application takes XML, describe such a request in api_description.")
	case claim.Template.SignIn:
		return nil, oracle.OnLogin
	case len(elements) == 0 || strings.Contains(documentOf(claim.Template, elements[0]), "<!DOCTYPE"):
		return nil, check.Skipped("The XML body has a DOCTYPE of its own, or no element with text. Give another example in api_description.")
	}
	for i, in := range elements[:min(len(elements), maxValues)] {
		claim.Details = map[string]string{element: in.Name}
		if in.In != endpoint.XML {
			claim.Details[location] = string(in.In)
		}
		if i == 0 && env.Callback != nil {
			if found, err := check.FirstShown(ctx, env, id, fetchKind, claim, []string{general, parameter}); len(found) > 0 || err != nil {
				return found, err
			}
		}
		if !oracle.OnlyReads(claim.Template) {
			found, err := fileOpen.Search(ctx, env, id, &check.Screening{Claim: claim, Baseline: visit.Reply}, []string{nullDevice})
			if len(found) > 0 || err != nil {
				return found, err
			}
			return nil, oracle.NoSystemFile(mayWrite)
		}
		if found, err := check.FirstShown(ctx, env, id, fileKind, claim, []string{"unix", "windows"}); len(found) > 0 || err != nil {
			return found, err
		}
	}
	if env.Callback == nil {
		return nil, check.Skipped("A parser that shows nothing needs an address of this service that the target can reach: set --callback-url.")
	}
	return nil, nil
}

func sendsXML(t endpoint.Template) bool {
	return t.Body != "" && strings.Contains(endpoint.MediaType(t.Header), "xml") ||
		slices.ContainsFunc(t.Inputs, func(in endpoint.Input) bool { return isXML(t, in) })
}

func isXML(t endpoint.Template, in endpoint.Input) bool {
	_, _, inField := t.XMLHolder(in)
	return inField || in.In == endpoint.XML
}

// documentOf gives the document that an element is in.
func documentOf(t endpoint.Template, in endpoint.Input) string {
	if holder, _, inField := t.XMLHolder(in); inField {
		return t.Value(holder)
	}
	return t.Body
}

var prolog = regexp.MustCompile(`\A\x{feff}?\s*(?:<\?xml[^>]*\?>)?`)

func send(ctx context.Context, env check.Env, claim check.Claim, declarations, text string) (check.Exchange, error) {
	probe, fits := request(env, claim, declarations, text)
	if !fits {
		return check.Exchange{}, claim.UnknownTechnique()
	}
	return env.Send(ctx, probe)
}

// request gives the claim's XML a document type with these declarations, and its
// element this text, unescaped. It gives false if the XML lacks the element.
func request(env check.Env, claim check.Claim, declarations, text string) (endpoint.Request, bool) {
	in, slot := elementOf(claim), env.FreshMarker()
	document := documentOf(claim.Template.Set(in, slot), in)
	holder, path, inField := claim.Template.XMLHolder(in)
	if !inField {
		path = in.Name
	}
	root, _, _ := strings.Cut(strings.TrimPrefix(path, "/"), "/")
	start := len(prolog.FindString(document))
	declared := document[:start] + "<!DOCTYPE " + root + " [" + declarations + "]>" + strings.Replace(document[start:], slot, text, 1)
	probe := claim.Template.With(in, slot)
	if inField {
		probe = claim.Template.With(holder, declared)
	} else {
		probe.Body = []byte(declared)
	}
	return probe, strings.Contains(document, slot)
}

func elementOf(claim check.Claim) endpoint.Input {
	return endpoint.Input{In: cmp.Or(endpoint.Location(claim.Details[location]), endpoint.XML), Name: claim.Details[element]}
}

func external(address string) string { return `<!ENTITY e SYSTEM "` + address + `">` }
