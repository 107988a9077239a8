package crawl

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html/charset"

	"assay/internal/scanner/endpoint"
)

const utf8Name = "utf-8"

var crlf = strings.NewReplacer("\r\n", "\r\n", "\r", "\r\n", "\n", "\r\n")

// entries constructs the form's entry list as the HTML standard does, once a person has filled the form and pressed button.
func (f *form) entries(button *control, marker string) endpoint.Submission {
	var entries endpoint.Submission
	madeUp := 0
	add := func(name, value string) {
		entries = append(entries, endpoint.Entry{Name: crlf.Replace(name), Value: crlf.Replace(value)})
	}
	radios := f.chosenRadios()
	for _, c := range f.controls {
		switch {
		case madeUp > maxBodyLength:
			// It is too long to send already, and a short field can ask for a long value.
			return entries
		case c.isDisabled(), c.kind == "reset", c.kind == "button", c.submits() && c != button:
		case c.kind == "image":
			for _, name := range c.coordinates() {
				add(name, "0")
			}
		case c.name == "", c.kind == "radio" && radios[c.name] != c:
		case c.kind == "checkbox" && !c.Has("checked") && !c.Has("required"):
			// Ticking a box that the page left empty could ask for anything.
		case c.kind == "select":
			for _, value := range c.chosenOptions() {
				add(c.name, value)
			}
		case c.kind == "file":
			entries = append(entries, endpoint.Entry{Name: c.name, Value: marker, FileName: marker + ".txt"})
		case c.kind == "hidden" && strings.EqualFold(c.name, "_charset_"):
			add(c.name, strings.Replace(cmp.Or(f.charset, utf8Name), utf8Name, "UTF-8", 1))
		default:
			add(c.name, c.value(marker))
			madeUp += len(c.filled)
			if name := c.Get("dirname"); name != "" && slices.Contains(textKinds, c.kind) {
				add(name, c.direction())
			}
		}
	}
	return entries
}

// chosenRadios gives, by name, the last button that is checked, or else the first.
func (f *form) chosenRadios() map[string]*control {
	chosen := map[string]*control{}
	for _, c := range f.controls {
		if c.kind == "radio" && !c.isDisabled() && (chosen[c.name] == nil || c.Has("checked")) {
			chosen[c.name] = c
		}
	}
	return chosen
}

// coordinates names the fields that say where an image button was pressed.
func (c *control) coordinates() []string {
	if c.name == "" {
		return []string{"x", "y"}
	}
	return []string{c.name + ".x", c.name + ".y"}
}

func (c *control) direction() string {
	if n := c.place.closest(func(n *node) bool { return n.Has("dir") }); n != nil && n.Is("dir", "rtl") {
		return "rtl"
	}
	return "ltr"
}

// chooseCharset takes the first known one that the form accepts, or else the page's.
func (f *form) chooseCharset(ofPage string) {
	for _, label := range append(strings.Fields(strings.ReplaceAll(f.Get("accept-charset"), ",", " ")), ofPage) {
		if _, name := charset.Lookup(label); name != "" {
			if !strings.HasPrefix(name, "utf-16") && name != "replacement" {
				f.charset = name
			}
			return
		}
	}
}

// urlEncoded encodes entries in the form's charset. A character that it lacks goes as a numeric reference.
func (f *form) urlEncoded(entries endpoint.Submission) string {
	encoding, _ := charset.Lookup(cmp.Or(f.charset, utf8Name))
	encode := func(text string) string {
		if encoded, err := encoding.NewEncoder().String(text); err == nil {
			return encoded
		}
		return text
	}
	encoded := make(endpoint.Submission, len(entries))
	for i, e := range entries {
		encoded[i] = endpoint.Entry{Name: encode(e.Name), Value: encode(e.Value), FileName: e.FileName}
	}
	return encoded.URLEncoded()
}
