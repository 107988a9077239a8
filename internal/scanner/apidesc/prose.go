package apidesc

import (
	"strings"
)

// mostProse bounds the bytes of a description's Prose, and longestProse those of one line.
const mostProse, longestProse = 64 << 10, 1500

// say adds a line to Prose, unless its words are empty.
func (im *importer) say(subject string, words ...string) {
	text := strings.Join(strings.Fields(strings.Join(words, " ")), " ")
	if text = strings.ToValidUTF8(text[:min(len(text), longestProse)], ""); text != "" && im.proseBytes < mostProse {
		im.Prose, im.proseBytes = append(im.Prose, printable(subject)+": "+text), im.proseBytes+len(subject)+len(text)
	}
}

// describeSchemas says which members each named schema has, and what the document states of them.
func (im *importer) describeSchemas(schemas *node) {
	for _, schema := range schemas.entries() {
		words := []string{schema.value.get("description").String()}
		for _, member := range schema.value.get("properties").entries() {
			var stated []string
			for _, keyword := range []string{"minimum", "maximum", "maxItems", "readOnly"} {
				if value := member.value.get(keyword).String(); value != "" {
					stated = append(stated, keyword+" "+value)
				}
			}
			if text := member.value.get("description").String(); text != "" {
				stated = append(stated, text)
			}
			if len(stated) > 0 {
				member.name += " (" + strings.Join(stated, ", ") + ")"
			}
			words = append(words, member.name+";")
		}
		im.say("schema "+schema.name, words...)
	}
}
