package xxe

import (
	"html"

	"assay/internal/scanner/check"
	"assay/internal/scanner/check/oracle"
)

// nullDevice is the technique that names the one file which is always empty, and which no write can harm.
const nullDevice = "null-device"

// fileOpen proves that the parser opens files: the null device leaves the
// document as it was, and a like name that does not exist fails.
var fileOpen = oracle.Conditions{Name: "xxe-open", For: func(env check.Env, claim check.Claim) (oracle.Comparison, bool) {
	value := html.EscapeString(claim.Template.Value(elementOf(claim)))
	_, fits := request(env, claim, "", "")
	return oracle.Comparison{
		Restores: true, Wording: "The probe declares an entity for %s, which is empty, and the control one for %s, which does not exist.",
		Build: func(exists bool) oracle.Condition {
			address := "file:///dev/llun"
			if exists {
				address = "file:///dev/null"
			}
			probe, _ := request(env, claim, external(address), value)
			return oracle.Condition{Request: probe, Text: address, Fresh: []string{"null", "llun"}}
		},
	}, fits && claim.Technique == nullDevice
}}
