package outcome

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
)

// Text gives the request as it is shown to a person.
func (r RecordedRequest) Text() string { return message(r.Method+" "+r.URL, r.Headers, r.Body) }

// Text gives the reply likewise. That of a service which is not HTTP has no status.
func (r RecordedResponse) Text() string {
	if r.Status == 0 {
		return message("", r.Headers, r.Body)
	}
	return message(fmt.Sprintf("%d %s", r.Status, http.StatusText(r.Status)), r.Headers, r.Body)
}

func message(first string, headers map[string]string, body string) string {
	lines := []string{first}
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		lines = append(lines, name+": "+headers[name])
	}
	return strings.TrimSpace(strings.Join(lines, "\n") + "\n\n" + body)
}
