package apidesc

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"assay/internal/scanner/memory"
	"assay/internal/scanner/page/jsonscan"
)

// These are the most that each piece of a document takes once it is parsed, in bytes.
const (
	textCopies        = 2
	jsonValueBytes    = 240
	yamlNodeBytes     = 200
	xmlElementBytes   = 200
	xmlAttributeBytes = 120
	sdlTokenBytes     = 160
	// byteBytes is the same for a byte of the densest document.
	byteBytes = 300
)

var errTooCostly = fmt.Errorf("has so many values that reading it would take over %d MB of memory: split it", memory.MaxParse>>20)

// Cost estimates the memory that it takes to read a description, or a file that one refers to.
// Read refuses what would take more than memory.MaxParse.
func Cost(content []byte) int {
	source, err := decodeText(content)
	switch start := strings.TrimSpace(source); {
	case err != nil:
		return 0
	case isBundle(content):
		return byteBytes * min(len(content), memory.MaxParse/byteBytes)
	case strings.HasPrefix(start, "<"):
		return xmlCost(source)
	case json.Valid([]byte(source)):
		return jsonCost(source)
	case isSDL(strings.ToLower(source)):
		return sdlCost(source)
	default:
		return yamlCost(source)
	}
}

func isBundle(content []byte) bool { return bytes.Contains(content, []byte(`"`+bundleMember+`"`)) }

func jsonCost(source string) int {
	return textCopies*len(source) + jsonValueBytes*jsonscan.CountValues(source)
}

func xmlCost(source string) int {
	elements := strings.Count(source, "<") - strings.Count(source, "</")
	return textCopies*len(source) + xmlElementBytes*elements + xmlAttributeBytes*strings.Count(source, "=")
}

// yamlCost counts the signs that can begin a node, in quotes and prose too: only the parser knows which those are,
// and it cannot be stopped. Aliases add nothing, since they share what they name.
func yamlCost(source string) int {
	isBlank := func(i int) bool { return i < 0 || i >= len(source) || source[i] <= ' ' || source[i] >= 0x80 }
	nodes := 0
	for i := range len(source) {
		switch c := source[i]; {
		case c == ',' || c == '[' || c == '{':
			nodes += 3
		case (c == ':' || c == '?') && isBlank(i+1), c == '#' && isBlank(i-1):
			nodes += 2
		case c == '-' && isBlank(i+1), c == '&':
			nodes++
		}
	}
	return textCopies*len(source) + yamlNodeBytes*nodes
}

// sdlCost counts words and signs, in descriptions too.
func sdlCost(source string) int {
	tokens, inWord := 0, false
	for _, c := range []byte(source) {
		isLetter := c == '_' || c >= 0x80 || 'a' <= c|0x20 && c|0x20 <= 'z'
		if c > ' ' && (!isLetter || !inWord) {
			tokens++
		}
		inWord = isLetter
	}
	return textCopies*len(source) + sdlTokenBytes*tokens
}
