package headers

import (
	"context"
	"regexp"
	"strings"

	"assay/internal/scanner/check"
	"assay/internal/scanner/crawl"
	"assay/internal/scanner/endpoint"
)

const (
	hstsHeader     = "Strict-Transport-Security"
	referrerHeader = "Referrer-Policy"
	headersClass   = "security_headers"
)

var positiveAge = regexp.MustCompile(`(?i)(?:^|;)\s*max-age\s*=\s*"?0*[1-9]`)

// HSTS finds HTTPS pages that let a browser come back by plain HTTP.
func HSTS() check.Check {
	c := pageCheck("hsts", headersClass, judgeHSTS)
	onPage := c.Endpoint
	c.Endpoint = func(ctx context.Context, env check.Env, visit *check.Visit) ([]check.Candidate, error) {
		if !strings.HasPrefix(visit.Request.URL, "https:") {
			return nil, env.Inapplicable(func(r crawl.Route) bool { return strings.HasPrefix(r.URL, "https:") },
				"Strict-Transport-Security is read only over HTTPS: scan an https address.")
		}
		return onPage(ctx, env, visit)
	}
	return c
}

// judgeHSTS reads only the first header, as browsers do.
func judgeHSTS(reply *endpoint.Response) check.Attempt {
	lack := "The reply has no " + hstsHeader + "."
	if value := reply.Header.Get(hstsHeader); positiveAge.MatchString(value) {
		return check.Attempt{}
	} else if value != "" {
		lack = hstsHeader + " has no max-age above zero."
	}
	return check.Attempt{Shown: true, Detail: lack, Evidence: lack, Headers: []string{hstsHeader}}
}

// ReferrerPolicy finds pages that give up the browser's own default, which is sound.
func ReferrerPolicy() check.Check { return pageCheck("referrer-policy", headersClass, judgeReferrer) }

func judgeReferrer(reply *endpoint.Response) check.Attempt {
	policies := strings.Split(strings.Join(reply.Header.Values(referrerHeader), ","), ",")
	if !strings.EqualFold(strings.TrimSpace(policies[len(policies)-1]), "unsafe-url") {
		return check.Attempt{}
	}
	const fault = "The policy in force is unsafe-url."
	return check.Attempt{Shown: true, Detail: fault, Evidence: fault, Headers: []string{referrerHeader}}
}
