package check

import (
	_ "embed"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
)

//go:embed owasp.yaml
var owaspFile []byte

var owaspCategories = sync.OnceValue(func() map[string][]int { return MustDecode[map[string][]int](owaspFile) })

// owaspTags gives the categories under which OWASP lists a CWE. For an edition that lists it nowhere,
// and for the API Security Top 10, it gives those that the advice has by our own judgement.
func owaspTags(cwe string, judged []string) (tags []string) {
	number, _ := strconv.Atoi(strings.TrimPrefix(cwe, "CWE-")) // a malformed one is in no list
	for _, edition := range []string{":2021", ":2025", ":2023"} {
		ofOtherEdition := func(tag string) bool { return !strings.HasSuffix(tag, edition) }
		found := slices.DeleteFunc(slices.Sorted(maps.Keys(owaspCategories())), func(tag string) bool {
			return ofOtherEdition(tag) || !slices.Contains(owaspCategories()[tag], number)
		})
		if len(found) == 0 {
			found = slices.DeleteFunc(slices.Clone(judged), ofOtherEdition)
		}
		tags = append(tags, found...)
	}
	return tags
}
