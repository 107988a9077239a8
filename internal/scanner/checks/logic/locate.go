package logic

import (
	"cmp"
	"encoding/json"
	"html"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/endpoint/placeholder"
)

// A locator is a JSON pointer into a JSON reply, and otherwise the text that stands just before the value.

var (
	savedValue = regexp.MustCompile(`^(?:<[^<>]*>|[\s"':=#])*([A-Za-z0-9][\w-]{0,99})`)
	shownValue = regexp.MustCompile(`^(?:<[^<>]*>|[\s:])*([^<\n]{1,80})`)
	savable    = regexp.MustCompile(`^[A-Za-z0-9][\w-]{0,99}$`)
)

func pointedAt(reply *endpoint.Response, pointer string) (text string, ok bool) {
	body := endpoint.Template{Body: reply.Text(), Header: map[string][]string{"Content-Type": {"application/json"}}}
	if !strings.HasPrefix(pointer, "/") || !json.Valid([]byte(body.Body)) {
		return "", false
	}
	text = body.Value(endpoint.Input{In: endpoint.JSON, Name: pointer})
	return text, text != ""
}

// saved finds a value for later requests, in a reply's body or its Location.
func saved(reply *endpoint.Response, locator string) (placeholder.Value, bool) {
	if text, ok := pointedAt(reply, locator); ok {
		_, err := strconv.ParseUint(text, 10, 64)
		return placeholder.Value{Text: text, Number: err == nil && !strings.Contains(reply.Text(), `"`+text+`"`)}, savable.MatchString(text)
	}
	for _, text := range []string{reply.Header.Get("Location"), reply.Text()} {
		if _, rest, found := strings.Cut(text, locator); found && savedValue.MatchString(rest) {
			return placeholder.Value{Text: savedValue.FindStringSubmatch(rest)[1]}, true
		}
	}
	return placeholder.Value{}, false
}

// membersOf gives the values of a JSON reply by their pointers, and for a list its length. The pointer of the whole is "/".
func membersOf(reply *endpoint.Response) map[string]string {
	const most = 2000
	members := map[string]string{}
	var walk func(pointer string, value json.RawMessage)
	walk = func(pointer string, value json.RawMessage) {
		var object map[string]json.RawMessage
		var list []json.RawMessage
		switch {
		case len(members) >= most || strings.Count(pointer, "/") > 8 || string(value) == "null":
		case json.Unmarshal(value, &object) == nil:
			for _, name := range slices.Sorted(maps.Keys(object)) {
				walk(pointer+"/"+pointerEscaper.Replace(name), object[name])
			}
		case json.Unmarshal(value, &list) == nil:
			members[cmp.Or(pointer, "/")] = strconv.Itoa(len(list))
			for i, item := range list {
				walk(pointer+"/"+strconv.Itoa(i), item)
			}
		default:
			members[pointer] = string(spec.Unquoted(value))
		}
	}
	if json.Valid(reply.Body) {
		walk("", reply.Body)
	}
	return members
}

var pointerEscaper = strings.NewReplacer("~", "~0", "/", "~1")

// leafOf gives an input's or a locator's own name, without those of what holds it.
func leafOf(name string) string { return name[strings.LastIndex(name, "/")+1:] }

// state is a watched value. Its text is "" when the reply has none.
type state struct {
	text     string
	isNumber bool
	number   float64
	// isLength is set when the number is that of a list's items.
	isLength bool
}

func watched(reply *endpoint.Response, locator string) state {
	if text, ok := pointedAt(reply, locator); ok {
		return stateOf(text)
	}
	if member, found := membersOf(reply)[locator]; found {
		s := stateOf(member)
		s.isLength = s.isNumber
		return s
	}
	if _, rest, found := strings.Cut(reply.Text(), locator); found && !json.Valid(reply.Body) && shownValue.MatchString(rest) {
		return stateOf(strings.TrimSpace(html.UnescapeString(shownValue.FindStringSubmatch(rest)[1])))
	}
	return state{}
}

func (s state) String() string {
	if s.text == "" {
		return "nothing"
	}
	return strconv.Quote(s.text)
}
