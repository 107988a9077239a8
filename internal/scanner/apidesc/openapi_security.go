package apidesc

import (
	"cmp"
	"slices"
)

// needsLogin reads an operation's security requirements, or else the document's. An empty one makes the others optional.
func (im *importer) needsLogin(operation *node) bool {
	requirements := cmp.Or(operation.get("security"), im.root.get("security")).elements()
	return len(requirements) > 0 && !slices.ContainsFunc(requirements, func(r *node) bool { return len(r.entries()) == 0 })
}
