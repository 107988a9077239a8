package jsonscan

import (
	"encoding/json"
	"errors"
)

// maxDecoded bounds the values of a reply that is decoded whole. An empty one takes two bytes to send, and a hundred to hold.
const maxDecoded = 200_000

// ErrTooManyValues is Unmarshal's error for a document that would cost too much.
var ErrTooManyValues = errors.New("the JSON document has too many values")

// CountValues gives an upper bound of a document's values, without decoding any.
func CountValues[T string | []byte](text T) int {
	count, inString := 1, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"':
			inString = !inString
		case inString && c == '\\':
			i++
		case !inString && (c == ',' || c == '[' || c == '{'):
			count++
		}
	}
	return count
}

// Unmarshal is json.Unmarshal for what a target sent.
func Unmarshal(content []byte, into any) error {
	if len(content) > maxDecoded && CountValues(content) > maxDecoded {
		return ErrTooManyValues
	}
	return json.Unmarshal(content, into)
}
