package logic

import (
	"encoding/json"
	"html"
	"regexp"
	"strconv"
	"strings"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/endpoint/placeholder"
)

// A locator is a JSON pointer into a JSON reply, and otherwise the text that stands just before the value.

var (
	savedValue = regexp.MustCompile(`^(?:<[^<>]*>|[\s"':=#])*([A-Za-z0-9][\w-]{0,99})`)
	shownValue = regexp.MustCompile(`^(?:<[^<>]*>|[\s:])*([^<\n]{1,80})`)
	savable    = regexp.MustCompile(`^[A-Za-z0-9][\w-]{0,99}$`)
	amount     = regexp.MustCompile(`^([-−]?)\s?(?:[$€£¥]|[A-Z]{3} )?([-−]?)(\d+(?:,\d{3})*)(?:[.,](\d+))?(?:$|[^\d:/-])`)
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

// state is a watched value. Its text is "" when the reply has none.
type state struct {
	text     string
	isNumber bool
	number   float64
}

func watched(reply *endpoint.Response, locator string) state {
	text, ok := pointedAt(reply, locator)
	if _, rest, found := strings.Cut(reply.Text(), locator); !ok && found && !json.Valid(reply.Body) && shownValue.MatchString(rest) {
		text = strings.TrimSpace(html.UnescapeString(shownValue.FindStringSubmatch(rest)[1]))
	}
	m := amount.FindStringSubmatch(text)
	if m == nil {
		return state{text: text}
	}
	value := numberIn(m[3] + "." + m[4] + "0")
	if m[1]+m[2] != "" {
		value = -value
	}
	return state{text, true, value}
}

func (s state) String() string {
	if s.text == "" {
		return "nothing"
	}
	return strconv.Quote(s.text)
}
