package xxe

import (
	"html"

	"assay/internal/scanner/check"
	"assay/internal/scanner/check/probing"
)

// nullDevice is the technique that names the one file which is always empty, and which no write can harm.
const nullDevice = "null-device"

// opening proves that the parser opens files: the null device leaves the
// document as it was, and a like name that does not exist fails.
func opening() probing.Conditions {
	return probing.Conditions{Name: "xxe-open", For: func(env check.Env, claim check.Claim) (probing.Comparison, bool) {
		value := html.EscapeString(claim.Template.Value(elementOf(claim)))
		_, fits := request(env, claim, "", "")
		return probing.Comparison{
			Restores: true, Wording: "The probe declares an entity for %s, which is empty, and the control one for %s, which does not exist.",
			Ask: func(exists bool) probing.Question {
				address := "file:///dev/llun"
				if exists {
					address = "file:///dev/null"
				}
				probe, _ := request(env, claim, external(address), value+"&e;")
				return probing.Question{Request: probe, Condition: address, Fresh: []string{"null", "llun"}}
			},
		}, fits && claim.Technique == nullDevice
	}}
}
