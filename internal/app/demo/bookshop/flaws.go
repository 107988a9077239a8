package bookshop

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
	NeedsLogin bool
}

// place is the unit in which flaws are mended.
type place struct{ check, route string }

// AllowWrites names the two calls that only ask, but that nothing shows to be harmless: a button posts them, with no field to fill.
func AllowWrites() []string { return []string{"POST /api/stock", "POST /api/delivery"} }

// Expected lists every flaw of the site. Those with the method POST are out of
// reach of a scan that may not write.
func Expected() []Flaw {
	return []Flaw{
		{Check: reflectedXSS, Method: "GET", Route: "/search", In: "query", Parameter: "q"},
		{Check: reflectedXSS, Method: "GET", Route: "/billing", In: "query", Parameter: "invoice"},
		{Check: reflectedXSS, Method: "GET", Route: "/help", In: "header", Parameter: "Referer"},
		{Check: reflectedXSS, Method: "POST", Route: "/reviews/preview", In: "form", Parameter: "headline"},
		{Check: reflectedXSS, Method: "POST", Route: "/reviews/preview", In: "form", Parameter: "review"},
		{Check: sqlInjection, Method: "GET", Route: "/catalogue", In: "query", Parameter: "genre"},
		{Check: sqlInjection, Method: "GET", Route: "/books/{id}", In: "path", Parameter: "2"},
		{Check: sqlInjection, Method: "GET", Route: "/recommended", In: "cookie", Parameter: "shelf"},
		{Check: sqlInjection, Method: "POST", Route: "/api/stock", In: "json", Parameter: "/isbn"},
		{Check: sqlInjection, Method: "GET", Route: "/members/loans", In: "query", Parameter: "state", NeedsLogin: true},
		{Check: pathTraversal, Method: "GET", Route: "/sample", In: "query", Parameter: "file"},
		{Check: openRedirect, Method: "GET", Route: "/out", In: "query", Parameter: "to"},
		{Check: cors, Method: "GET", Route: "/api/me", NeedsLogin: true},
		{Check: exposedFile, Method: "GET", Route: "/.env"},
		{Check: clickjacking, Method: "GET", Route: everywhere},
		{Check: csp, Method: "GET", Route: everywhere},
		{Check: cookieFlags, Method: "GET", Route: everywhere, In: "cookie", Parameter: basketCookie},
	}
}
