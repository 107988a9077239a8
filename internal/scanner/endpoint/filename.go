package endpoint

import (
	"maps"
	"net/textproto"
	"regexp"
	"strings"
)

// fileNameEnding follows a field's name in that of the input which is its file's name.
const fileNameEnding = " (filename)"

// pathSign matches what could make a path of a name, also once a server has decoded or normalised it:
// a separator, a leading drive, dot or tilde, and a step up.
var pathSign = regexp.MustCompile(`(?i)[/\\／＼∕∖⁄]|%(?:25)*(?:2f|5c|2e|c0|c1|e0|ef|u[0-9a-f]{4})|^\s*(?:[a-z]:|[.~]+|$)|\.{2,}`)

var quoteEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

// withFileName gives the header of an upload under another name. No value of an input can lead out of the folder for uploads.
func (p part) withFileName(name string) textproto.MIMEHeader {
	return p.withFilePath(pathSign.ReplaceAllString(name, "_"))
}

func (p part) withFilePath(name string) textproto.MIMEHeader {
	quoted := func(text string) string { return `"` + quoteEscaper.Replace(EscapeBytes(text, isControl)) + `"` }
	header := maps.Clone(p.header)
	header.Set("Content-Disposition", "form-data; name="+quoted(p.name)+"; filename="+quoted(name))
	return header
}
