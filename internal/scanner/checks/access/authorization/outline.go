package authorization

import (
	"regexp"
	"slices"
	"strings"

	"assay/internal/scanner/endpoint"
)

var (
	headingText = regexp.MustCompile(`(?is)<(?:title|h1)\b[^>]*>(.*?)</(?:title|h1)>`)
	elementName = regexp.MustCompile(`<[a-zA-Z][\w-]*`)
	memberName  = regexp.MustCompile(`"[\w-]+"\s*:`)
)

// outline is what tells one screen from another, whatever records they show.
type outline struct {
	// heading is the title and the main heading, and frame the kinds of element. Both are the members' names in other replies.
	heading, frame string
}

func outlineOf(reply *endpoint.Response) outline {
	text := reply.Text()
	kinds := func(name *regexp.Regexp) string {
		return strings.Join(slices.Compact(slices.Sorted(slices.Values(name.FindAllString(text, -1)))), "")
	}
	if !reply.IsHTML() {
		members := kinds(memberName)
		return outline{members, members}
	}
	o := outline{frame: kinds(elementName)}
	for _, m := range headingText.FindAllStringSubmatch(text, 2) {
		o.heading += strings.ToLower(m[1]) + "\n"
	}
	return o
}
