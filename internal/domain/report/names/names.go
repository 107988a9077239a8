// Package names puts identifiers, such as those of classes and statuses, as a reader would write them.
package names

import (
	"cmp"
	_ "embed"
	"strings"
	"sync"
)

//go:embed names.txt
var list string

var special = sync.OnceValue(func() map[string]string {
	names := map[string]string{}
	for line := range strings.Lines(list) {
		if id, name, isEntry := strings.Cut(strings.TrimSpace(line), ": "); isEntry {
			names[id] = name
		}
	}
	return names
})

// Of gives "SQL injection" for sql_injection.
func Of(id string) string {
	if name, known := special()[id]; known || id == "" {
		return name
	}
	words := strings.Split(id, "_")
	for i, word := range words {
		words[i] = cmp.Or(special()[word], word)
	}
	name := strings.Join(words, " ")
	return strings.ToUpper(name[:1]) + name[1:]
}
