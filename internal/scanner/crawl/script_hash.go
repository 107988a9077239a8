package crawl

import (
	"regexp"

	"assay/internal/scanner/endpoint"
)

var (
	wholeScript = regexp.MustCompile(`(?is)<script\b.*?</script`)
	// perReply matches what differs between copies of one script: nonces, tokens, ids and times.
	perReply = regexp.MustCompile(`nonce=\S+?["']|[\w+=-]*\d[\w+=-]{15,}|\d+`)
)

// scriptsOf identifies a page's script elements. It is 0 if there are none.
func scriptsOf(resp *endpoint.Response) uint64 {
	if !resp.IsHTML() || resp.IsRedirect() {
		return 0
	}
	var scripts []string
	for _, element := range wholeScript.FindAll(resp.Body, maxEntries) {
		scripts = append(scripts, string(perReply.ReplaceAll(element, nil)))
	}
	if len(scripts) == 0 {
		return 0
	}
	return hash(scripts...)
}
