package crawl

import (
	"cmp"
	"net/url"
	"regexp"
	"strings"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/lexicon"
)

// The fields in which WebForms is told which control was worked.
const (
	eventTarget   = "__EVENTTARGET"
	eventArgument = "__EVENTARGUMENT"
)

// scriptString matches a string literal, also one within another, as in setTimeout('__doPostBack(\'a\',\'\')').
const scriptString = `\s*\\?["']([^"'\\]*)\\?["']\s*`

var (
	plainPostback = regexp.MustCompile(`__doPostBack\(` + scriptString + `,` + scriptString)
	// optionsPostback has the page to post to as its fifth argument. Without true as its last, a submit button does the posting.
	optionsPostback = regexp.MustCompile(
		`WebForm_PostBackOptions\(` + scriptString + `,` + scriptString + `,[^,]*,[^,]*,` + scriptString + `,[^,]*,\s*true`)

	// commands are the concepts in a control's name that the write policy must hear of, whatever its label.
	commands = []lexicon.Concept{
		lexicon.LogOut, lexicon.Credential, lexicon.Delete, lexicon.Reset, lexicon.Pay, lexicon.Mail, lexicon.Act,
		lexicon.Change, lexicon.Dispose, lexicon.Edit,
	}
)

// postback is the event that a WebForms control raises. action is "" for the form's own.
type postback struct{ target, argument, action string }

func (e element) postback() (postback, bool) {
	for _, a := range e.Attributes {
		if a.Key != "href" && a.Key != "onclick" && a.Key != "onchange" || !strings.Contains(a.Val, "PostBack") {
			continue
		}
		source := a.Val
		if decoded, err := url.PathUnescape(source); err == nil && a.Key == "href" {
			source = decoded
		}
		if m := plainPostback.FindStringSubmatch(source); m != nil {
			return postback{target: m[1], argument: m[2]}, true
		}
		if m := optionsPostback.FindStringSubmatch(source); m != nil {
			return postback{m[1], m[2], m[3]}, true
		}
	}
	return postback{}, false
}

// postBack submits the trigger's form with its event, and with no button.
func (t *trigger) postBack(event postback, marker string) link {
	l := t.form.with(hiddenField(eventTarget, event.target), hiddenField(eventArgument, event.argument)).submit(&control{}, false, marker)
	name := event.target[strings.LastIndexAny(event.target, "$:")+1:]
	label := cmp.Or(t.label(), name)
	if m, found := lexicon.ReadName(name + " " + event.argument).Find(commands...); found && !lexicon.ReadName(label).Has(m.Concept) {
		label = m.Entry + " & " + label
	}
	warning := cmp.Or(t.form.warning(), t.warning())
	if strings.Contains(t.Get("href")+t.Get("onchange"), "confirm(") {
		warning = endpoint.Confirmed + " "
	}
	l.ref, l.label = cmp.Or(event.action, l.ref), warning+label
	return l
}

// Event tells apart the postbacks of one WebForms page, which all have the same fields. The rows of a table share theirs.
func Event(t endpoint.Template) string {
	if !strings.Contains(t.Body, eventTarget) {
		return ""
	}
	value := func(name string) string {
		return t.Value(endpoint.Input{In: endpoint.Form, Name: name}) + t.Value(endpoint.Input{In: endpoint.Multipart, Name: name})
	}
	command, _, _ := strings.Cut(value(eventArgument), "$")
	return rowNumber.ReplaceAllString(value(eventTarget), "") + strings.Map(withoutDigits, command)
}

// rowNumber matches the names that WebForms makes up for the rows of a table or a list.
var rowNumber = regexp.MustCompile(`\bctr?l\d+\$`)
