// Package document is what a report says, apart from how any format draws it.
// Every text in it may come from a target or a user, and must stay text.
package document

import "time"

// Document is a whole report: a cover, a table of contents, and sections.
type Document struct {
	Title string `json:"title"`
	// Subject is what was scanned.
	Subject string    `json:"subject"`
	Created time.Time `json:"created_at"`
	// Cover holds a few short facts.
	Cover    []Fact    `json:"cover"`
	Brand    Brand     `json:"brand"`
	Sections []Section `json:"sections"`
}

// Brand is whose report it is. Any text in it may be empty.
type Brand struct {
	Company string `json:"company_name"`
	// Color may be as light as white, so text is drawn in Color.Readable or Color.Contrast.
	Color   Color  `json:"primary_color"`
	Footer  string `json:"footer_text"`
	Contact string `json:"contact_email"`
	Logo    *Image `json:"-"`
}

// Image is a PNG of eight bits a channel, not interlaced, and at most 800 pixels each way.
type Image struct {
	PNG           []byte
	Width, Height int
}

// Section is a chapter or, inside one, a part such as a finding. Parts have no parts of their own.
type Section struct {
	// ID is unique in the document. It begins with a letter, and has at most 40 letters, digits and underscores.
	ID    string `json:"id"`
	Title string `json:"title"`
	// Badge, if it has text, stands with the title, as a finding's severity does.
	Badge  Span      `json:"badge,omitzero"`
	Blocks []Block   `json:"blocks"`
	Parts  []Section `json:"parts,omitempty"`
}

// Block has exactly one member set.
type Block struct {
	// Paragraph may hold line breaks.
	Paragraph string `json:"paragraph,omitempty"`
	// Heading is one level below its section's title, and is not in the contents.
	Heading string `json:"heading,omitempty"`
	Note    *Note  `json:"note,omitempty"`
	List    *List  `json:"list,omitempty"`
	// Facts are drawn as labels beside their values.
	Facts []Fact `json:"facts,omitempty"`
	// Figures are up to five tiles in a row, each with a large, short value above its label.
	Figures []Fact `json:"figures,omitempty"`
	Table   *Table `json:"table,omitempty"`
	Code    *Code  `json:"code,omitempty"`
	Bars    *Bars  `json:"bars,omitempty"`
	Trend   *Trend `json:"trend,omitempty"`
}

// Span is a short text.
type Span struct {
	Text string `json:"text"`
	// Tone, if set, makes it a coloured badge, or colours a figure.
	Tone Tone `json:"tone,omitempty"`
	// Mono is set for addresses and identifiers, which may be thousands of characters with no space.
	Mono bool `json:"mono,omitempty"`
	// Link is an https address, or # and the ID of a section.
	Link string `json:"link,omitempty"`
}

// Fact is a value with a label.
type Fact struct {
	Label string `json:"label"`
	Value Span   `json:"value"`
}

// Note is a paragraph that is set apart. Its title may be empty.
type Note struct {
	Tone  Tone   `json:"tone"`
	Title string `json:"title,omitempty"`
	Text  string `json:"text"`
}

// List has bullets, or numbers.
type List struct {
	Numbered bool   `json:"numbered,omitempty"`
	Items    []Span `json:"items"`
}

// Table may run over many pages, and a cell may be taller than one. Each row has a cell for each column.
type Table struct {
	Columns []Column `json:"columns"`
	Rows    [][]Span `json:"rows"`
}

// Column is the head of a table's column.
type Column struct {
	Title string `json:"title"`
	// Weight is its width, in proportion to the others'.
	Weight int `json:"-"`
	// Numeric columns are set flush right.
	Numeric bool `json:"numeric,omitempty"`
}

// Code keeps its lines and spaces, and is wrapped, never cut.
type Code struct {
	Caption string `json:"caption,omitempty"`
	Text    string `json:"text"`
	// Mark is a part of Text to highlight, or "".
	Mark string `json:"mark,omitempty"`
}

// Bars is a chart of horizontal bars, all of whose values may be zero.
type Bars struct {
	Title string `json:"title"`
	Bars  []Bar  `json:"bars"`
}

// Bar is drawn in the brand's colour unless it has a tone.
type Bar struct {
	Label string `json:"label"`
	Value int    `json:"value"`
	Tone  Tone   `json:"tone,omitempty"`
}

// Trend is a chart of one to twelve stacked columns, oldest first, with a legend.
type Trend struct {
	Title string `json:"title"`
	// Labels has a short one for each column.
	Labels []string `json:"labels"`
	// Series are stacked from the bottom.
	Series []Series `json:"series"`
}

// Series has a value for each column of a Trend.
type Series struct {
	Name   string `json:"name"`
	Tone   Tone   `json:"tone"`
	Values []int  `json:"values"`
}
