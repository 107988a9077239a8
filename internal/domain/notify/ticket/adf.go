package ticket

import "encoding/json"

// maxJiraDescription is the limit on a text field, which is held here against the document's JSON.
const maxJiraDescription = 32_767

// node is a node or a mark of Atlassian Document Format. Its text is never read as markup, and may not be empty.
type node struct {
	Type    string     `json:"type"`
	Version int        `json:"version,omitempty"`
	Attrs   attributes `json:"attrs,omitzero"`
	Content []node     `json:"content,omitempty"`
	Text    string     `json:"text,omitempty"`
	Marks   []node     `json:"marks,omitempty"`
}

type attributes struct {
	Level int    `json:"level,omitempty"`
	Href  string `json:"href,omitempty"`
}

// atlassianDocument draws an issue for Jira.
func atlassianDocument(content issue) node {
	return within(content, maxJiraDescription, func(parts []part) node {
		doc := node{Type: "doc", Version: 1}
		for _, p := range parts {
			doc.Content = append(doc.Content, nodesOf(p)...)
		}
		return doc
	}, func(doc node) int {
		encoded, _ := json.Marshal(doc) // strings and numbers always encode
		return len(encoded)
	})
}

func nodesOf(p part) []node {
	text := func(text string, marks ...node) node { return node{Type: "text", Text: text, Marks: marks} }
	paragraph := func(content ...node) node { return node{Type: "paragraph", Content: content} }
	strong := node{Type: "strong"}
	switch p.style {
	case prose:
		return []node{{Type: "heading", Attrs: attributes{Level: 3}, Content: []node{text(p.label)}}, paragraph(text(p.text))}
	case fact:
		return []node{paragraph(text(p.label+": ", strong), text(p.text))}
	case literal:
		return []node{paragraph(text(p.label+": ", strong), text(p.text, node{Type: "code"}))}
	case hyperlink:
		return []node{paragraph(text(p.label, node{Type: "link", Attrs: attributes{Href: p.text}}))}
	default:
		return []node{paragraph(text(p.label, strong)), {Type: "codeBlock", Content: []node{text(p.text)}}}
	}
}
