package exposure

import (
	_ "embed"
	"regexp"

	"assay/internal/scanner/check"
)

//go:embed files.yaml
var signatureFile []byte

// signature recognises a kind of file by its content. What the pattern's first
// group matches is kept as evidence, so the group must never take in a value.
type signature struct {
	Name string
	// What completes the sentence "Its content is that of ...".
	What string
	// Variant selects the advice.
	Variant string
	Pattern *regexp.Regexp
	// InPage is set for the few that are HTML. No other is looked for in a page.
	InPage bool `yaml:"in_page"`
	// Paths are tried below each folder. A quick scan tries only the first two.
	Paths []string
}

// serverSource is the signature of the copies that editors leave beside a script.
const serverSource = "server-source"

var signatures = check.MustDecode[[]signature](signatureFile)
