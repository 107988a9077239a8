package xss

import (
	_ "embed"
	"strings"

	"assay/internal/scanner/check"
)

//go:embed payloads.yaml
var payloadFile []byte

var payloads = check.MustDecode[struct {
	InPlace     check.Payloads `yaml:"in_place"`
	Exits, Tags check.Payloads
}](payloadFile)

// patternOf gives the pattern of a technique, which names a payload that works in place, or is EXIT/TAG.
func patternOf(technique string) (string, bool) {
	exitName, tagName, composed := strings.Cut(technique, "/")
	if !composed {
		payload, known := payloads.InPlace.Find(technique)
		return payload.Pattern, known
	}
	exit, knownExit := payloads.Exits.Find(exitName)
	tag, knownTag := payloads.Tags.Find(tagName)
	return exit.Pattern + tag.Pattern, knownExit && knownTag
}

func fill(pattern, marker string) string {
	return strings.NewReplacer("CALL", marker+"(1)", "HOST", check.OffSiteHost(marker)).Replace(pattern)
}
