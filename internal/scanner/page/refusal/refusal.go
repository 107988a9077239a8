// Package refusal reads the signs that a submission was turned down under a status that says all is well.
package refusal

import (
	"encoding/json"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/lexicon"
	"assay/internal/scanner/page/markup"
)

var (
	errorMember   = lexicon.MustPattern("errors", "error_member")
	successMember = lexicon.MustPattern("errors", "success_member")
	successClass  = lexicon.MustPattern("errors", "success_class")
	errorClass    = lexicon.MustPattern("errors", "error_class")
	refusalPhrase = lexicon.MustPattern("errors", "refusal_phrase")
)

// maxShortReply is the longest reply whose words are taken to be about the submission.
const maxShortReply = 1000

// InJSON reports whether a reply is an object that holds an error and no data.
func InJSON(reply *endpoint.Response) bool {
	var members map[string]json.RawMessage
	if !strings.Contains(reply.MediaType(), "json") || json.Unmarshal(reply.Body, &members) != nil {
		return false
	}
	hasError := false
	for name, value := range members {
		if successMember.MatchString(name) {
			if string(value) == "true" {
				return false
			}
			hasError = hasError || string(value) == "false"
		}
		hasError = hasError || (errorMember.MatchString(name) && !isEmpty(value))
	}
	return hasError && isEmpty(members["data"])
}

func isEmpty(value json.RawMessage) bool {
	return slices.Contains([]string{"", "null", "false", "0", `"0"`, `""`, "[]", "{}"}, strings.Join(strings.Fields(string(value)), ""))
}

// InRedirect reports whether a reply leads to an address whose query names an error.
func InRedirect(reply *endpoint.Response) bool {
	to, err := url.Parse(reply.Header.Get("Location"))
	if err != nil || !reply.IsRedirect() {
		return false
	}
	for name, values := range to.Query() {
		if errorMember.MatchString(name) && !isEmpty([]byte(values[0])) {
			return true
		}
	}
	return false
}

// Signs are what a page shows after a submission.
type Signs struct {
	// ErrorMarks counts the fields that are marked invalid, and the messages that are styled as errors.
	ErrorMarks int
	// Succeeded is set when a message is styled as a success.
	Succeeded bool
	// ShowsForm is set when the page has a field of each of the submission's names.
	ShowsForm bool
	// Refilled is set when one of its fields holds the marker, and Shown when its text does.
	Refilled, Shown bool
	// Hinted is set when a short reply has a word of refusal.
	Hinted bool
}

// Read gives the signs in the reply to a submission of fields with these names, some of which held marker.
func Read(reply *endpoint.Response, names []string, marker string) Signs {
	text := reply.Text()
	signs := Signs{Hinted: len(text) <= maxShortReply && refusalPhrase.MatchString(text)}
	root, err := markup.Parse(text)
	if err != nil || !reply.IsHTML() {
		signs.Shown = strings.Contains(text, marker)
		return signs
	}
	fields := map[string]bool{}
	for node := range root.Descendants() {
		attributes := markup.Attributes(node.Attr)
		switch {
		case node.Type == html.TextNode && strings.Contains(node.Data, marker):
			inField := node.Parent.Data == "textarea"
			signs.Refilled, signs.Shown = signs.Refilled || inField, signs.Shown || !inField
		case node.Type != html.ElementNode:
		case slices.Contains([]string{"input", "textarea", "select", "button"}, node.Data):
			fields[attributes.Get("name")] = true
			signs.Refilled = signs.Refilled || strings.Contains(attributes.Get("value"), marker)
			if attributes.Is("aria-invalid", "true") || errorClass.MatchString(attributes.Get("class")) {
				signs.ErrorMarks++
			}
		case errorClass.MatchString(attributes.Get("class")+" "+attributes.Get("id")) && !attributes.Has("hidden") && markup.Text(node) != "":
			signs.ErrorMarks++
		case successClass.MatchString(attributes.Get("class")) && node.Data != "a" && !attributes.Has("hidden") && markup.Text(node) != "":
			signs.Succeeded = true
		}
	}
	signs.ShowsForm = len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool { return !fields[name] })
	return signs
}
