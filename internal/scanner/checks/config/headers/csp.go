package headers

import (
	"slices"
	"strings"

	"assay/internal/scanner/check"
	"assay/internal/scanner/endpoint"
)

// CSP finds pages whose Content Security Policy, if any, lets injected script run.
func CSP() check.Check { return pageCheck("csp", "csp", judgePolicy) }

// The ways in which injected markup can run script.
var scriptRoutes = []struct {
	weakness string
	open     func(policy) bool
}{
	{"The policy does not restrict scripts: it has neither script-src nor default-src.", leavesScriptsAlone},
	{"The policy allows inline script: it has 'unsafe-inline' with no nonce or hash.", allowsInlineScript},
	{"The policy allows scripts from any host, or from data: addresses.", allowsForeignScript},
}

func judgePolicy(reply *endpoint.Response) check.Attempt {
	attempt := check.Attempt{Headers: []string{policyHeader, policyHeader + "-Report-Only"}}
	policies := slices.Concat(headerPolicies(reply), metaPolicies(reply))
	if len(policies) == 0 {
		attempt.Shown, attempt.Evidence = true, "The reply has no Content-Security-Policy."
		if reply.Header.Get(policyHeader+"-Report-Only") != "" {
			attempt.Evidence = "The reply's policy only reports violations, and blocks nothing."
		}
	}
	for _, route := range scriptRoutes {
		closed := slices.ContainsFunc(policies, func(p policy) bool { return p.sandboxesScripts() || !route.open(p) })
		if !attempt.Shown && !closed {
			attempt.Shown, attempt.Variant, attempt.Evidence = true, "weak", route.weakness
		}
	}
	attempt.Detail = attempt.Evidence
	return attempt
}

// RunsInlineScript reports whether a reply's policies let an inline script run, and in the reply's own origin.
func RunsInlineScript(reply *endpoint.Response) bool {
	return !slices.ContainsFunc(slices.Concat(headerPolicies(reply), metaPolicies(reply)), func(p policy) bool {
		flags, sandboxed := p["sandbox"]
		return p.sandboxesScripts() || sandboxed && !slices.Contains(flags, "allow-same-origin") || !allowsInlineScript(p)
	})
}

func (p policy) sandboxesScripts() bool {
	flags, present := p["sandbox"]
	return present && !slices.Contains(flags, "allow-scripts")
}

// scriptSources gives the sources that govern script elements.
func (p policy) scriptSources() (sources []string, restricted bool) {
	for _, directive := range []string{"script-src-elem", "script-src", "default-src"} {
		if sources, present := p[directive]; present {
			return sources, true
		}
	}
	return nil, false
}

func leavesScriptsAlone(p policy) bool {
	_, restricted := p.scriptSources()
	return !restricted
}

// allowsInlineScript knows that a nonce, a hash or 'strict-dynamic' cancels 'unsafe-inline'.
func allowsInlineScript(p policy) bool {
	sources, restricted := p.scriptSources()
	cancelled := slices.ContainsFunc(sources, func(source string) bool {
		return strings.HasPrefix(source, "'nonce-") || strings.HasPrefix(source, "'sha") || source == "'strict-dynamic'"
	})
	return !restricted || (slices.Contains(sources, "'unsafe-inline'") && !cancelled)
}

// allowsForeignScript knows that 'strict-dynamic' cancels hosts and schemes.
func allowsForeignScript(p policy) bool {
	sources, restricted := p.scriptSources()
	foreign := slices.ContainsFunc(sources, admitsAnyHost) || slices.Contains(sources, "data:")
	return !restricted || (foreign && !slices.Contains(sources, "'strict-dynamic'"))
}
