package headers

import (
	"slices"
	"strings"

	"assay/internal/scanner/check"
	"assay/internal/scanner/endpoint"
)

const frameOptionsHeader = "X-Frame-Options"

// Clickjacking finds pages that any site may frame.
func Clickjacking() check.Check { return pageCheck("clickjacking", "clickjacking", judgeFraming) }

func judgeFraming(reply *endpoint.Response) check.Attempt {
	lack := framingLack(reply)
	if lack == "" || !hasSomethingToClick(reply) {
		return check.Attempt{}
	}
	return check.Attempt{Shown: true, Detail: lack, Evidence: lack, Headers: []string{frameOptionsHeader, policyHeader}}
}

// framingLack follows the browser: frame-ancestors, where present, overrides X-Frame-Options.
func framingLack(reply *endpoint.Response) string {
	hasAncestors := false
	for _, p := range headerPolicies(reply) {
		if sources, present := p["frame-ancestors"]; present {
			if !slices.ContainsFunc(sources, admitsAnyHost) {
				return ""
			}
			hasAncestors = true
		}
	}
	if hasAncestors {
		return "The policy's frame-ancestors admits any site."
	}
	options := reply.Header.Values(frameOptionsHeader)
	for option := range strings.SplitSeq(strings.ToLower(strings.Join(options, ",")), ",") {
		if option = strings.TrimSpace(option); option == "deny" || option == "sameorigin" {
			return ""
		}
	}
	if len(options) > 0 {
		return "X-Frame-Options has a value that browsers ignore, and no policy sets frame-ancestors."
	}
	return "The reply has neither X-Frame-Options nor a policy with frame-ancestors."
}

// hasSomethingToClick counts scripts, since they may build the controls.
func hasSomethingToClick(reply *endpoint.Response) bool {
	for element := range check.Elements(reply.Text()) {
		switch element.Data {
		case "a", "button", "form", "input", "select", "script":
			return true
		}
	}
	return false
}
