package endpoint

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"assay/internal/scanner/page/password"
)

// A wrapped input is named by its layers, outermost first: prefs > base64 > /theme.
const (
	layerSign    = " > "
	base64Layer  = "base64"
	hexLayer     = "hex"
	percentLayer = "percent"

	mostLayers = 4
	// mostWrapped bounds the inputs inside one value, and longestWrapped that value's bytes.
	mostWrapped    = 10
	longestWrapped = 8192
)

// Wrapped lists the values that an input holds in base64, hexadecimal, JSON or XML, or with signs that are percent-encoded once more.
func (t Template) Wrapped(in Input) []Input {
	var inputs []Input
	for _, layers := range layersIn(t.Value(in), mostLayers) {
		// Each probe of a wrapped login could count against a real account.
		if password.MayHold(layers) {
			return nil
		}
		inputs = append(inputs, Input{in.In, in.Name + layers})
	}
	return inputs[:min(len(inputs), mostWrapped)]
}

// plainText tells encoded text from a word or an id that happens to decode. So does padding.
var plainText = regexp.MustCompile(`^(?:[\w .,:@/=&|-]{4,}|\d+|\{".+\}|.{12,})$`)

// layersIn gives the endings of the names of the values inside text.
func layersIn(text string, depth int) []string {
	if depth == 0 || len(text) > longestWrapped {
		return nil
	}
	var endings []string
	descend := func(layer, inner string, isInput bool) {
		deeper := layersIn(inner, depth-1)
		if len(deeper) == 0 && isInput {
			deeper = []string{""}
		}
		for _, ending := range deeper {
			endings = append(endings, layerSign+layer+ending)
		}
	}
	if document, location := asDocument(text); location != "" {
		for _, l := range positions[location].fields(document) {
			if !strings.Contains(l.name, layerSign) {
				descend(l.name, l.value, true)
			}
		}
	} else if inner := fromHex(text); plainText.MatchString(inner) {
		descend(hexLayer, inner, true)
	} else if inner, encoding := fromBase64(text); encoding != nil && (plainText.MatchString(inner) || strings.HasSuffix(text, "=")) {
		descend(base64Layer, inner, true)
	} else if inner := fromPercent(text); inner != text {
		descend(percentLayer, inner, strings.Contains(strings.ReplaceAll(text, "%20", ""), "%"))
	}
	return endings
}

func asJSON(text string) Template {
	return Template{Header: http.Header{"Content-Type": {"application/json"}}, Body: text}
}

// asDocument gives a template whose body is text, and its location, which is "" unless text begins as JSON or XML does.
func asDocument(text string) (Template, Location) {
	switch {
	case strings.HasPrefix(text, "{"), strings.HasPrefix(text, "["):
		return asJSON(text), JSON
	case strings.HasPrefix(text, "<"):
		return Template{Header: http.Header{"Content-Type": {"application/xml"}}, Body: text}, XML
	default:
		return Template{Body: text}, ""
	}
}

// XMLHolder gives the input whose value is the XML document that a wrapped input lies in, and the path within it.
func (t Template) XMLHolder(in Input) (holder Input, path string, found bool) {
	i := strings.LastIndex(in.Name, layerSign)
	if i < 0 {
		return Input{}, "", false
	}
	holder, path = Input{in.In, in.Name[:i]}, in.Name[i+len(layerSign):]
	_, location := asDocument(t.Value(holder))
	return holder, path, location == XML && strings.HasPrefix(path, "/")
}

// fromBase64 gives a nil encoding unless text is the base64 of printable text.
func fromBase64(text string) (string, *base64.Encoding) {
	for _, encoding := range []*base64.Encoding{base64.StdEncoding, base64.RawStdEncoding, base64.URLEncoding, base64.RawURLEncoding} {
		decoded, err := encoding.Strict().DecodeString(text)
		if err == nil && len(text) >= 4 && isPrintable(decoded) {
			return string(decoded), encoding
		}
	}
	return "", nil
}

// fromHex gives "" unless text is printable text in hexadecimal, and too long to be so by chance.
func fromHex(text string) string {
	if decoded, err := hex.DecodeString(text); err == nil && len(text) >= 10 && isPrintable(decoded) {
		return string(decoded)
	}
	return ""
}

// fromPercent takes + for a space, unless the text has spaces in the other spelling.
func fromPercent(text string) string {
	if strings.Contains(text, "%20") || !strings.Contains(text, "%") {
		return unescape(url.PathUnescape, text)
	}
	return unescape(url.QueryUnescape, text)
}

func isPrintable(text []byte) bool {
	return utf8.Valid(text) && !bytes.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) })
}

// unwrap reads the value under the layers of text.
func unwrap(text string, layers []string) string {
	for _, layer := range layers {
		switch layer {
		case base64Layer:
			text, _ = fromBase64(text)
		case hexLayer:
			decoded, _ := hex.DecodeString(text) // What came before a fault is all that there is.
			text = string(decoded)
		case percentLayer:
			text = fromPercent(text)
		default:
			document, location := asDocument(text)
			text = document.Value(Input{location, layer})
		}
	}
	return text
}

// rewrap gives text with value under its layers, each encoded as it was.
func rewrap(text string, layers []string, value string) string {
	if len(layers) == 0 {
		return value
	}
	inner := rewrap(unwrap(text, layers[:1]), layers[1:], value)
	switch layers[0] {
	case base64Layer:
		if _, encoding := fromBase64(text); encoding != nil {
			return encoding.EncodeToString([]byte(inner))
		}
		return text
	case hexLayer:
		return hex.EncodeToString([]byte(inner))
	case percentLayer:
		return strings.ReplaceAll(url.QueryEscape(inner), "+", "%20")
	default:
		document, location := asDocument(text)
		return document.setOne(Input{location, layers[0]}, inner).Body
	}
}

// fieldOf gives the field that holds an input, or the zero one. Only a wrapped input has layers.
func (t Template) fieldOf(in Input) (_ field, layers []string) {
	p, known := positions[in.In]
	if !known {
		return field{}, nil
	}
	fields, parts := p.fields(t), strings.Split(in.Name, layerSign)
	if outer, found := find(fields, parts[0]); found && len(parts) > 1 && len(parts) <= mostLayers+1 {
		return outer, parts[1:]
	}
	f, _ := find(fields, in.Name)
	return f, nil
}
