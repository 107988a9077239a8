// Package xxe finds XML parsers that load external entities. An internal entity
// that is expanded proves nothing, since sound parsers do that too.
package xxe

import (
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
	// mayWrite is why a request gets no system file: it might store the file, or act on what it says.
	mayWrite = "the request may write"
)

// Check finds external entities in requests with an XML body, once for each route.
func Check() check.Check {
	return check.Check{ID: id, Class: "xxe", Advice: advice, Endpoint: search, AnyRequest: true, Submits: true,
		Applies: func(_ endpoint.Template, in endpoint.Input) bool { return in.In == endpoint.XML },
		Kinds:   []check.Kind{fetchKind, fileKind, fileOpen.Kind()}}
}

// search prefers the callback, which makes the server read nothing of its own.
func search(ctx context.Context, env check.Env, visit *check.Visit) ([]check.Candidate, error) {
	claim := visit.Claim
	elements := slices.DeleteFunc(claim.Template.Parameters(), func(in endpoint.Input) bool {
		return in.In != endpoint.XML || strings.Contains(in.Name, "@")
	})
	switch {
	case !sendsXML(claim.Template):
		return nil, env.Inapplicable(func(r crawl.Route) bool { return sendsXML(r.Template) },
			"No request with an XML body was found. If the application takes XML, describe such a request in api_description.")
	case claim.Template.SignIn:
		return nil, oracle.OnLogin
	case len(elements) == 0 || strings.Contains(claim.Template.Body, "<!DOCTYPE"):
		return nil, check.Skipped("The XML body has a DOCTYPE of its own, or no element with text. Give another example in api_description.")
	}
	for i, in := range elements[:min(len(elements), maxValues)] {
		claim.Details = map[string]string{element: in.Name}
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
	return t.Body != "" && strings.Contains(endpoint.MediaType(t.Header), "xml")
}

var prolog = regexp.MustCompile(`\A\x{feff}?\s*(?:<\?xml[^>]*\?>)?`)

func send(ctx context.Context, env check.Env, claim check.Claim, declarations, text string) (check.Exchange, error) {
	probe, fits := request(env, claim, declarations, text)
	if !fits {
		return check.Exchange{}, claim.UnknownTechnique()
	}
	return env.Send(ctx, probe)
}

// request gives the claim's body a document type with these declarations, and its
// element this text, unescaped. It gives false if the body lacks the element.
func request(env check.Env, claim check.Claim, declarations, text string) (endpoint.Request, bool) {
	in, slot := elementOf(claim), env.FreshMarker()
	probe := claim.Template.With(in, slot)
	body := string(probe.Body)
	root, _, _ := strings.Cut(strings.TrimPrefix(in.Name, "/"), "/")
	start := len(prolog.FindString(body))
	probe.Body = []byte(body[:start] + "<!DOCTYPE " + root + " [" + declarations + "]>" + strings.Replace(body[start:], slot, text, 1))
	return probe, strings.Contains(body, slot)
}

func elementOf(claim check.Claim) endpoint.Input {
	return endpoint.Input{In: endpoint.XML, Name: claim.Details[element]}
}

func external(address string) string { return `<!ENTITY e SYSTEM "` + address + `">` }
