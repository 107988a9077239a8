package xxe

import (
	"cmp"
	"context"
	"html"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"assay/internal/scanner/check"
	"assay/internal/scanner/check/oracle"
	"assay/internal/scanner/endpoint"
)

func sendsXML(t endpoint.Template) bool {
	return t.Body != "" && strings.Contains(endpoint.MediaType(t.Header), "xml") ||
		slices.ContainsFunc(t.Inputs, func(in endpoint.Input) bool { return isXML(t, in) })
}

func isXML(t endpoint.Template, in endpoint.Input) bool {
	_, _, inField := t.XMLHolder(in)
	return inField || in.In == endpoint.XML
}

func isAttribute(in endpoint.Input) bool { return strings.Contains(in.Name, "@") }

// holdsXML reports whether an input's value is a document.
func holdsXML(t endpoint.Template, in endpoint.Input) bool {
	return slices.ContainsFunc(t.Wrapped(in), func(inner endpoint.Input) bool { return isXML(t, inner) })
}

var elementName = regexp.MustCompile(`^/[A-Za-z]\w*$`)

// asXML asks a query for JSON with the same members as XML, and reports whether it gets the same status.
func asXML(ctx context.Context, env check.Env, visit *check.Visit) (_ *check.Visit, accepted bool, _ error) {
	t, members := visit.Claim.Template, ""
	for _, in := range t.Parameters() {
		if in.In == endpoint.JSON && elementName.MatchString(in.Name) {
			members += "<" + in.Name[1:] + ">" + html.EscapeString(t.Value(in)) + "<" + in.Name + ">"
		}
	}
	if members == "" || !oracle.OnlyReads(t) || visit.Reply.Status >= http.StatusMultipleChoices {
		return nil, false, nil
	}
	t.Header, t.Body = t.Header.Clone(), "<root>"+members+"</root>"
	t.Header.Set("Content-Type", "application/xml")
	if !oracle.OnlyReads(t) {
		return nil, false, nil
	}
	converted, err := check.Fetch(ctx, env, t)
	return converted, err == nil && converted.Reply.Status == visit.Reply.Status, err
}

// documentOf gives the document that an element is in.
func documentOf(t endpoint.Template, in endpoint.Input) string {
	if holder, _, inField := t.XMLHolder(in); inField {
		return t.Value(holder)
	}
	return t.Body
}

var (
	// prolog matches the start of a document. Its groups are the declaration, and the inside of a document type.
	prolog = regexp.MustCompile(`(?s)\A(\x{feff}?\s*(?:<\?xml[^>]*\?>)?)(?:\s*<!DOCTYPE[^\[>]*(?:\[(.*?)\])?\s*>)?`)
	// rootTag matches the first start tag. Its groups are the name, and the slash of an empty element.
	rootTag = regexp.MustCompile(`<([^\s<>/!?]+)(?:[^>"'/]|"[^"]*"|'[^']*')*(/?)>`)
)

func send(ctx context.Context, env check.Env, claim check.Claim, declarations, text string) (check.Exchange, error) {
	probe, fits := request(env, claim, declarations, text)
	if !fits {
		return check.Exchange{}, claim.UnknownTechnique()
	}
	return env.Send(ctx, probe)
}

// request gives the claim's XML a document type with these declarations. Its element gets this text, unescaped, and
// then the entity e if that is declared. It gives false if the XML lacks the element.
func request(env check.Env, claim check.Claim, declarations, text string) (endpoint.Request, bool) {
	in, slot := elementOf(claim), env.FreshMarker()
	document := documentOf(claim.Template.Set(in, slot), in)
	start := prolog.FindStringSubmatch(document)
	content := document[len(start[0]):]
	root := rootTag.FindStringSubmatch(content)
	if root == nil || !strings.Contains(content, slot) {
		return endpoint.Request{}, false
	}
	switch {
	case !strings.Contains(declarations, "<!ENTITY e "):
	case !isAttribute(in):
		text += "&e;"
	// An attribute cannot hold an external entity, so the root does.
	case root[2] == "":
		content = strings.Replace(content, root[0], root[0]+"&e;", 1)
	default:
		content = strings.Replace(content, root[0], strings.TrimSuffix(root[0], "/>")+">&e;</"+root[1]+">", 1)
	}
	declared := start[1] + "<!DOCTYPE " + root[1] + " [" + declarations + start[2] + "]>" + strings.Replace(content, slot, text, 1)
	if holder, _, inField := claim.Template.XMLHolder(in); inField {
		return claim.Template.With(holder, declared), true
	}
	probe := claim.Template.With(in, slot)
	probe.Body = []byte(declared)
	return probe, true
}

func elementOf(claim check.Claim) endpoint.Input {
	return endpoint.Input{In: cmp.Or(endpoint.Location(claim.Details[location]), endpoint.XML), Name: claim.Details[element]}
}

func external(address string) string { return `<!ENTITY e SYSTEM "` + address + `">` }
