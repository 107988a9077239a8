package trackertest

import (
	"bytes"
	"encoding/json"
	"slices"
)

// node is the part of Atlassian Document Format that holds only text. Mentions, cards and the like are refused.
type node struct {
	Type    string
	Version int
	Text    string
	Attrs   struct {
		Level          int
		Href, Language string
	}
	Content, Marks []node
}

func isDocument(raw []byte) bool {
	var doc node
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.DisallowUnknownFields()
	return decoder.Decode(&doc) == nil && doc.Type == "doc" && doc.Version == 1 && doc.Content != nil && all(doc.Content, isBlock)
}

func all(nodes []node, valid func(node) bool) bool {
	return !slices.ContainsFunc(nodes, func(n node) bool { return !valid(n) })
}

func isBlock(n node) bool {
	if n.Text != "" || n.Version != 0 || !all(n.Content, isText) {
		return false
	}
	switch n.Type {
	case "heading":
		return n.Attrs.Level >= 1 && n.Attrs.Level <= 6
	case "codeBlock":
		return all(n.Content, func(text node) bool { return text.Marks == nil })
	}
	return n.Type == "paragraph"
}

func isText(n node) bool {
	has := func(mark string) bool {
		return slices.ContainsFunc(n.Marks, func(m node) bool { return m.Type == mark })
	}
	return n.Type == "text" && n.Text != "" && n.Content == nil && (!has("code") || !has("strong")) && all(n.Marks, func(m node) bool {
		return m.Type == "strong" || m.Type == "code" || m.Type == "link" && m.Attrs.Href != ""
	})
}
