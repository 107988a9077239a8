package headers

import (
	"strings"

	"assay/internal/scanner/check"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/page/markup"
)

const policyHeader = "Content-Security-Policy"

// policy maps each directive of a Content Security Policy to its sources, all
// in lower case. A page may have several policies, and must satisfy them all.
type policy map[string][]string

func parsePolicy(text string) policy {
	p := policy{}
	for directive := range strings.SplitSeq(strings.ToLower(text), ";") {
		words := strings.Fields(directive)
		if len(words) == 0 {
			continue
		}
		if _, repeated := p[words[0]]; !repeated {
			p[words[0]] = words[1:]
		}
	}
	return p
}

func headerPolicies(reply *endpoint.Response) []policy {
	var policies []policy
	for _, value := range reply.Header.Values(policyHeader) {
		for text := range strings.SplitSeq(value, ",") {
			policies = append(policies, parsePolicy(text))
		}
	}
	return policies
}

func metaPolicies(reply *endpoint.Response) []policy {
	var policies []policy
	for element := range check.Elements(reply.Text()) {
		if attributes := markup.Attributes(element.Attr); element.Data == "meta" && attributes.Is("http-equiv", policyHeader) {
			policies = append(policies, parsePolicy(attributes.Get("content")))
		}
	}
	return policies
}

// admitsAnyHost reports whether a source lets anyone supply the content.
func admitsAnyHost(source string) bool {
	if source == "http:" || source == "https:" {
		return true
	}
	if _, rest, hasScheme := strings.Cut(source, "://"); hasScheme {
		source = rest
	}
	return source == "*" || strings.HasPrefix(source, "*:") || strings.HasPrefix(source, "*/")
}
