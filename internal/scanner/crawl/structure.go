package crawl

import (
	"encoding/json"

	"assay/internal/scanner/endpoint"
)

// structureOf is the same for replies that differ only in their data: pages with one frame, and JSON with the same members.
func structureOf(resp *endpoint.Response, doc document) uint64 {
	var value any
	if resp.IsHTML() || json.Unmarshal(resp.Body, &value) != nil {
		return doc.structure()
	}
	members := map[uint64]bool{}
	addMembers(members, 0, value)
	return sum(members)
}

// addMembers notes the path of each member of value, which stands at parent.
func addMembers(members map[uint64]bool, parent uint64, value any) {
	const step = 31
	switch value := value.(type) {
	case map[string]any:
		for name, member := range value {
			path := parent*step + hash(name)
			members[path] = true
			addMembers(members, path, member)
		}
	case []any:
		for _, element := range value {
			addMembers(members, parent*step+1, element)
		}
	}
}
