package bookshop

import (
	_ "embed"

	"go.yaml.in/yaml/v3"
)

// The ids of the checks that the site exercises.
const (
	reflectedXSS  = "reflected-xss"
	sqlInjection  = "sql-injection"
	pathTraversal = "path-traversal"
	openRedirect  = "open-redirect"
	cors          = "cors"
	clickjacking  = "clickjacking"
	csp           = "csp"
	cookieFlags   = "cookie-flags"
	exposedFile   = "exposed-file"
)

// everywhere is the route of a site-wide fault.
const everywhere = "*"

// Flaw is the identity of one finding that a scan of the flawed site gives.
type Flaw struct {
	Check  string
	Method string
	// Route has {id} for segments that vary, and is "*" for a site-wide fault.
	Route string
	// In and Parameter name the input; both are empty when there is none. A JSON
	// field is named by its pointer, and a path segment by its position.
	In        string
	Parameter string
	// NeedsLogin is set when only a scan with Token or Cookie can find the flaw.
	NeedsLogin bool `yaml:"needs_login"`
}

// place is the unit in which flaws are mended.
type place struct{ check, route string }

// AllowWrites names the two calls that only ask, but that nothing shows to be harmless: a button posts them, with no field to fill.
func AllowWrites() []string { return []string{"POST /api/stock", "POST /api/delivery"} }

//go:embed flaws.yaml
var flawsFile []byte

// Expected lists every flaw of the site. Those with the method POST are out of
// reach of a scan that may not write.
func Expected() (flaws []Flaw) {
	if err := yaml.Unmarshal(flawsFile, &flaws); err != nil {
		panic(err)
	}
	return flaws
}
