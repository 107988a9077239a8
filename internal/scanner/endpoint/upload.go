package endpoint

import (
	"path"
	"strings"
)

// onePixel is a whole GIF. It has no byte above 127, so a template that holds it is still text.
const onePixel = "GIF89a\x01\x00\x01\x00\x00\x00\x00,\x00\x00\x00\x00\x01\x00\x01\x00\x00\x02\x02D\x01\x00;"

// WithImages gives the request with a picture in place of each file, or false if it has none.
func (t Template) WithImages() (Template, bool) {
	parts, boundary := partsOf(t)
	found := false
	for i, p := range parts {
		if p.fileName == "" {
			continue
		}
		p.header = p.withFileName(strings.TrimSuffix(p.fileName, path.Ext(p.fileName)) + ".gif")
		p.header.Set("Content-Type", "image/gif")
		p.value = onePixel
		parts[i], found = p, true
	}
	return t.withParts(parts, boundary), found
}
