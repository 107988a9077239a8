package jsonscan

import (
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

// maxObjects bounds what is read of a long list.
const maxObjects = 5000

// Member is a named scalar.
type Member struct {
	Name string
	// Text is as in Token, and Raw is the value as it is written.
	Text, Raw string
	IsString  bool
}

// Object is a JSON object with its own scalars.
type Object struct {
	Members []Member
	// Name is that of the nearest member that holds it, and Parent the object which has that member.
	Name   string
	Parent *Object
	// Holds names the members that are objects, or lists of them.
	Holds []string
	// Listed is set when it is an array's element, or lies in one.
	Listed bool
}

// Get gives the member of that name.
func (o *Object) Get(name string) (Member, bool) {
	return o.Find(func(m Member) bool { return m.Name == name })
}

// Find gives the first member that matches.
func (o *Object) Find(matches func(Member) bool) (Member, bool) {
	if i := slices.IndexFunc(o.Members, matches); i >= 0 {
		return o.Members[i], true
	}
	return Member{}, false
}

// Has reports whether any member matches.
func (o *Object) Has(matches func(Member) bool) bool { return slices.ContainsFunc(o.Members, matches) }

// Objects gives the objects of a document, in the order in which they begin.
func Objects(text string) []*Object {
	var (
		all   []*Object
		inner *Object
		open  []jsontext.Kind
	)
	for token := range Tokens(text) {
		switch {
		case token.Kind == '{' && len(all) == maxObjects:
			return all
		case token.Kind == '{':
			if inner != nil && !slices.Contains(inner.Holds, token.Member()) {
				inner.Holds = append(inner.Holds, token.Member())
			}
			inner = &Object{Name: token.Member(), Parent: inner, Listed: inner != nil && inner.Listed || endsIn(open, '[')}
			all, open = append(all, inner), append(open, '{')
		case token.Kind == '[':
			open = append(open, '[')
		case token.Kind == '}':
			inner, open = inner.Parent, open[:len(open)-1]
		case token.Kind == ']':
			open = open[:len(open)-1]
		case token.IsScalar() && endsIn(open, '{'):
			inner.Members = append(inner.Members, Member{token.Member(), token.Text, text[token.Start:token.End], token.Kind == '"'})
		}
		if token.Depth == 0 {
			break
		}
	}
	return all
}

func endsIn(open []jsontext.Kind, kind jsontext.Kind) bool {
	return len(open) > 0 && open[len(open)-1] == kind
}
