package endpoint

import (
	"path"
	"slices"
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

// File is what an upload sends.
type File struct{ Name, MediaType, Content string }

// Files lists the fields that take a file, each once.
func (t Template) Files() []Input {
	var inputs []Input
	parts, _ := partsOf(t)
	for _, p := range parts {
		if in := (Input{Multipart, p.name}); p.fileName != "" && !slices.Contains(inputs, in) {
			inputs = append(inputs, in)
		}
	}
	return inputs
}

// WithFile gives a probe with another file in one of the Files. Unlike With, it sends a name that is a path as it stands.
func (t Template) WithFile(in Input, file File) Request {
	parts, boundary := partsOf(t)
	if i := slices.IndexFunc(parts, func(p part) bool { return p.name == in.Name && p.fileName != "" }); i >= 0 {
		parts[i].header, parts[i].value = parts[i].withFilePath(file.Name), file.Content
		parts[i].header.Set("Content-Type", file.MediaType)
	}
	return t.withParts(parts, boundary).probeOf(t.Request())
}
