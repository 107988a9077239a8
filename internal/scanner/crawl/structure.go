package crawl

import (
	"encoding/json"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/page/jsonscan"
)

// structureOf is the same for replies that differ only in their data: pages with one frame, and JSON with the same members.
func structureOf(resp *endpoint.Response, doc document) uint64 {
	if resp.IsHTML() || !json.Valid(resp.Body) {
		return doc.structure()
	}
	const step = 31
	members := map[uint64]bool{}
	// open has the path of each open object or array, and path is that of the next value.
	var open []uint64
	var path uint64
	for token := range jsonscan.Tokens(string(resp.Body)) {
		switch {
		case token.IsName:
			path = open[len(open)-1]*step + hash(token.Text)
			members[path] = true
		case token.Kind == '{':
			open = append(open, path)
		case token.Kind == '[':
			open, path = append(open, path), path*step+1
		case token.Kind == '}' || token.Kind == ']':
			open, path = open[:len(open)-1], open[len(open)-1]
		}
	}
	return sum(members)
}
