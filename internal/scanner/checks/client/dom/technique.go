package dom

import (
	_ "embed"
	"regexp"
	"slices"
	"strings"

	"assay/internal/scanner/browser"
	"assay/internal/scanner/check"
)

//go:embed payloads.yaml
var payloadFile []byte

const (
	// canary follows a traced marker, and shows which characters get through.
	canary = `'"<&>`
	// encoded names the technique that only shows a flow which the browser's own encoding defuses.
	encoded = "encoded"
)

var payloads = check.MustDecode[check.Payloads](payloadFile)

// named gives the payloads with these names, each once.
func named(names ...string) []check.Payload {
	var list []check.Payload
	for _, name := range names {
		if t, known := payloads.Find(name); known && !slices.Contains(list, t) {
			list = append(list, t)
		}
	}
	return list
}

func fill(t check.Payload, marker string) string {
	return strings.NewReplacer("NAME", marker, "HOST", check.OffSiteHost(marker), "CANARY", canary).Replace(t.Pattern)
}

// techniques lists those that fit the lead's flows, best first.
func (l taint) techniques(id string) []check.Payload {
	var names, last []string
	for _, f := range l.flows {
		switch {
		case id != redirectID:
			names = append(names, fitting(f)...)
			if isDefused(f) {
				last = []string{encoded}
			}
		case f.Sink == browser.Departure && l.source.inLink():
			names = append(names, "host", "absolute", "backslash", "after-slash", "after-host", "after-origin")
		}
	}
	return named(append(names, last...)...)
}

var (
	openTag      = regexp.MustCompile(`<[a-zA-Z][^>]*$`)
	openScript   = regexp.MustCompile(`(?i)<script[^>]*>[^<]*$|\son\w+=["']?[^>]*$`)
	startOfValue = regexp.MustCompile(`(?i)(?:href|src|action|data)=["']?$`)
	// textOnly matches markup that ends in an element whose content is only ever shown as text.
	textOnly   = regexp.MustCompile(`(?i)<(?:option|textarea|title)\b[^<]*$`)
	beforeHost = regexp.MustCompile(`^(?:https?:)?/{0,2}[^/?#]*$`)
	// byBrowser is the canary as an address carries it, with nothing escaped by the page.
	byBrowser = regexp.MustCompile(`^(?:'|%27)%22%3C&%3E`)
	evaluator = regexp.MustCompile(`^eval|^Function|setTimeout|setInterval`)
)

func fitting(f browser.Flow) []string {
	inCode := []string{"code", "single-quote", "double-quote", "template"}
	switch {
	case f.Sink == browser.Markup:
		return fittingMarkup(f, inCode)
	case f.Sink == browser.Code, f.Sink == browser.Handler:
		return inCode
	case f.Sink == browser.Departure, f.Sink == browser.Link && f.Before == "":
		return []string{"url"}
	case f.Sink == browser.Link && strings.HasPrefix(f.Before, "javascript:"):
		return inCode
	case f.Sink == browser.Link:
		return nil
	case beforeHost.MatchString(f.Before):
		return []string{"host", "after-slash", "after-host", "after-origin", "url"}
	case f.Sink == browser.ScriptAddress && strings.Contains(f.Before, "?"):
		return []string{"callback"}
	default:
		return nil
	}
}

func fittingMarkup(f browser.Flow, inCode []string) (names []string) {
	// A filter of tags may have taken the bracket, and be fooled by another tag.
	survived := f.After[:min(len(f.After), len("&quot;&quot;<"))]
	if !strings.Contains(f.After, "&lt;") && !strings.Contains(f.After, "%3C") || strings.Contains(survived, "<&") {
		names = append(names, "element", "break-out", "frame")
	}
	if startOfValue.MatchString(f.Before) {
		names = append(names, "url", "host")
	}
	if openScript.MatchString(f.Before) {
		names = append(names, inCode...)
	}
	if openTag.MatchString(f.Before) {
		names = append(names, "attribute-single-quote", "attribute-double-quote", "attribute-unquoted")
	}
	return names
}

// isDefused recognises a flow into markup or an evaluator that only the browser's encoding of addresses makes harmless.
func isDefused(f browser.Flow) bool {
	intoPage := f.Sink == browser.Markup && !openTag.MatchString(f.Before) && !textOnly.MatchString(f.Before) &&
		!strings.Contains(f.Name, "pars") && !strings.Contains(f.Name, "policy")
	return byBrowser.MatchString(f.After) && (intoPage || f.Sink == browser.Code && evaluator.MatchString(f.Name))
}
