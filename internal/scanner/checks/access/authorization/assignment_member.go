package authorization

import (
	"context"
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"assay/internal/scanner/check"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/page/jsonscan"
	"assay/internal/scanner/records"
)

func isURLEncoded(t endpoint.Template) bool {
	return endpoint.MediaType(t.Header) == "application/x-www-form-urlencoded"
}

// takesMembers reports whether a member can be added to a request's body.
func takesMembers(t endpoint.Template) bool { return strings.HasPrefix(t.Body, "{") || isURLEncoded(t) }

// nestedField matches a form's field such as note[text].
var nestedField = regexp.MustCompile(`^(.+)\[(\w+)\]$`)

// memberInput gives the input that would set a member. In a form it is nested as the other fields are.
func memberInput(t endpoint.Template, name string) endpoint.Input {
	if strings.HasPrefix(t.Body, "{") {
		return endpoint.Input{In: endpoint.JSON, Name: "/" + name}
	}
	for _, in := range t.Parameters() {
		if m := nestedField.FindStringSubmatch(in.Name); m != nil && in.In == endpoint.Form {
			return endpoint.Input{In: endpoint.Form, Name: m[1] + "[" + name + "]"}
		}
	}
	return endpoint.Input{In: endpoint.Form, Name: name}
}

// memberSetBy gives the member that an input of this name sets.
func memberSetBy(input string) string {
	if m := nestedField.FindStringSubmatch(input); m != nil {
		return m[2]
	}
	return input[strings.LastIndex(input, "/")+1:]
}

// offers reports whether a request has the member already, which is then meant to be set.
func offers(t endpoint.Template, name string) bool {
	return slices.ContainsFunc(t.Parameters(), func(in endpoint.Input) bool { return memberSetBy(in.Name) == name })
}

// withMember sets an input of memberInput to a JSON value. A form has a flag as 1 or 0, and a string without quotes.
func withMember(t endpoint.Template, in endpoint.Input, value string) endpoint.Template {
	if in.In == endpoint.JSON {
		return t.WithMember(memberSetBy(in.Name), value)
	}
	switch value {
	case "true":
		value = "1"
	case "false":
		value = "0"
	default:
		_ = json.Unmarshal([]byte(value), &value) // A number stays as it is.
	}
	return t.Set(in, value)
}

// objectOf gives a record as fully as its owner is shown it, or nil. Of one in HTML it gives the checkboxes of its editor.
func objectOf(ctx context.Context, r *records.Record) (*jsonscan.Object, check.Exchange, error) {
	reply, exists, err := r.ReadBack(ctx)
	if err != nil || !exists {
		return nil, check.Exchange{}, err
	}
	if object := r.ObjectIn(reply); object != nil || !r.Creation.Control.Form {
		return object, check.Exchange{Request: check.Page(r.Page).Request(), Reply: reply}, nil
	}
	editor, err := r.Editor(ctx)
	if err != nil || editor == nil {
		return nil, check.Exchange{}, err
	}
	object := &jsonscan.Object{}
	for _, box := range editor.Checkboxes {
		object.Members = append(object.Members, jsonscan.Member{Name: memberSetBy(box.Name), Raw: strconv.FormatBool(box.Checked)})
	}
	return object, check.Exchange{Request: check.Page(editor.URL).Request(), Reply: editor.Reply}, nil
}

// tickable names the members for which a record's forms have a box that the user may tick. A request leaves out one that is empty.
func tickable(ctx context.Context, r *records.Record) (names []string, _ error) {
	if !r.Creation.Control.Form {
		return nil, nil
	}
	for _, read := range []func(context.Context) (*records.FormPage, error){r.CreationPage, r.Editor} {
		page, err := read(ctx)
		if err != nil {
			return nil, err
		} else if page == nil {
			continue
		}
		for _, box := range page.Checkboxes {
			if !box.Disabled {
				names = append(names, memberSetBy(box.Name))
			}
		}
	}
	return names, nil
}
