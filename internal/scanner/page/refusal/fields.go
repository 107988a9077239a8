package refusal

import (
	"net/http"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/page/jsonscan"
	"assay/internal/scanner/page/markup"
)

const (
	// maxMessage bounds what is kept for one field, and maxMarks the marks that are read of one reply.
	maxMessage = 400
	maxMarks   = 100
)

// Messages holds what a reply says against each field, by name. A field that is only marked has "".
type Messages map[string]string

func (m Messages) add(name, text string) {
	if _, known := m[name]; (known || len(m) < maxMarks) && len(m[name])+len(text) < maxMessage {
		m[name] = strings.TrimSpace(m[name] + " " + text)
	}
}

// Fields gives the messages against the fields with these names. JSON also names, in missing,
// the members that it complains of although they were not sent.
func Fields(reply *endpoint.Response, names []string) (refused, missing Messages) {
	refusesValues := reply.Status == http.StatusBadRequest || reply.Status == http.StatusUnprocessableEntity
	switch {
	case strings.Contains(reply.MediaType(), "json") && (refusesValues || InJSON(reply)):
		return inMembers(reply.Text(), names)
	case reply.IsHTML() && (refusesValues || reply.Status == http.StatusOK):
		return inMarkup(reply.Text(), names), nil
	default:
		return nil, nil
	}
}

// inMembers knows errors under the field's name, and objects that hold the name beside a message.
func inMembers(body string, names []string) (refused, missing Messages) {
	refused, missing = Messages{}, Messages{}
	named := func(text string) string {
		parts := endpoint.NameParts(text)
		i := slices.IndexFunc(names, func(name string) bool {
			own := endpoint.NameParts(name)
			return len(own) > 0 && len(parts) > 0 && strings.EqualFold(own[len(own)-1], parts[len(parts)-1])
		})
		if i < 0 {
			return ""
		}
		return names[i]
	}
	var subject, said string
	var previous jsonscan.Token
	for token := range jsonscan.Tokens(body) {
		switch isText := token.Kind == '"' && !token.IsName; {
		case token.Kind == '}' && subject != "":
			refused.add(subject, said)
			subject, said = "", ""
		case token.Kind == '{' && subject == "":
			said = ""
		case !isText || len(token.Text) > maxMessage:
		case !strings.Contains(token.Text, " ") && named(token.Text) != "":
			subject = named(token.Text)
		case named(token.Member()) != "":
			refused.add(named(token.Member()), token.Text)
		case previous.Kind == '[' && isTopLevel(token.Members) && !errorMember.MatchString(token.Member()):
			missing.add(token.Member(), token.Text)
		case len(said) < maxMessage/2:
			said += " " + token.Text
		}
		previous = token
	}
	return refused, missing
}

// isTopLevel reports whether a list of messages stands for a member of the body itself.
func isTopLevel(members []string) bool {
	return (len(members) == 1 || len(members) == 2 && errorMember.MatchString(members[0])) && !errorClass.MatchString(members[len(members)-1])
}

func inMarkup(page string, names []string) Messages {
	root, err := markup.Parse(page)
	if err != nil {
		return nil
	}
	// inOrder has the fields and the marks.
	var inOrder []*html.Node
	byID := map[string]*html.Node{}
	isField := func(n *html.Node) bool {
		attributes := markup.Attributes(n.Attr)
		return slices.Contains([]string{"input", "textarea", "select"}, n.Data) && !attributes.Is("type", "hidden") &&
			slices.Contains(names, attributes.Get("name"))
	}
	for n := range root.Descendants() {
		attributes := markup.Attributes(n.Attr)
		if n.Type != html.ElementNode {
			continue
		}
		byID[attributes.Get("id")] = n
		isMark := errorClass.MatchString(attributes.Get("class")+" "+attributes.Get("id")) || attributes.Is("role", "alert")
		if len(inOrder) < 2*maxMarks && (isField(n) || isMark && !attributes.Has("hidden")) {
			inOrder = append(inOrder, n)
		}
	}
	// fields are by each element that holds them.
	fields := map[*html.Node][]*html.Node{}
	for _, n := range inOrder {
		for holder := n.Parent; holder != nil && isField(n); holder = holder.Parent {
			fields[holder] = append(fields[holder], n)
		}
	}
	marked, beside := Messages{}, Messages{}
	for i, n := range inOrder {
		attributes := markup.Attributes(n.Attr)
		switch {
		case !isField(n):
			if text := markup.Text(n); text != "" {
				for _, field := range fieldsNear(n, fields, inOrder[:i], inOrder[i+1:]) {
					beside.add(markup.Attributes(field.Attr).Get("name"), text)
				}
			}
		case attributes.Is("aria-invalid", "true") || errorClass.MatchString(attributes.Get("class")):
			marked.add(attributes.Get("name"), "")
			for id := range strings.FieldsSeq(attributes.Get("aria-errormessage") + " " + attributes.Get("aria-describedby")) {
				if byID[id] != nil {
					marked.add(attributes.Get("name"), markup.Text(byID[id]))
				}
			}
		}
	}
	if len(marked) == 0 {
		return beside
	}
	for name := range marked {
		marked.add(name, beside[name])
	}
	return marked
}

// fieldsNear gives the fields that a message may be about: the one that shares an element with it alone, or else its neighbours.
func fieldsNear(message *html.Node, fields map[*html.Node][]*html.Node, before, after []*html.Node) []*html.Node {
	for holder := message; holder != nil; holder = holder.Parent {
		if held := fields[holder]; len(held) == 1 {
			return held
		} else if len(held) > 1 && holder == message {
			return nil
		} else if len(held) > 1 {
			break
		}
	}
	isField := func(n *html.Node) bool { return slices.Contains(fields[n.Parent], n) }
	var near []*html.Node
	for _, n := range slices.Backward(before) {
		if isField(n) {
			// A message that follows a field in its own element is that field's.
			if near = append(near, n); n.Parent == message.Parent {
				return near
			}
			break
		}
	}
	if i := slices.IndexFunc(after, isField); i >= 0 {
		near = append(near, after[i])
	}
	return near
}
