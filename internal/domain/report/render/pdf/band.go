package pdf

import "assay/internal/domain/report/document"

// bond is how firmly a band holds on to the next. Where a run of bands is taller than a page, its weakest bonds give.
type bond uint8

const (
	loose bond = iota
	// together holds what reads better on one page, such as a table's row.
	together
	// firm holds what must not stand alone, such as a heading.
	firm
)

// band is a strip across the page, most often one line, that is never split. Its y begins at zero.
type band struct {
	drawing
	height float64
	// above is space that is dropped at the top of a page.
	above float64
	// room is the least that must be left of a page for the band to go on it.
	room float64
	bond bond
	// lead is drawn first if the band opens a page, as a table's header is.
	lead []band
}

// column is a horizontal extent.
type column struct {
	x, width   float64
	flushRight bool
}

var fullWidth = column{x: left, width: bodyWidth}

func (c column) inset(by float64) column {
	by = min(by, c.width/4)
	c.x, c.width = c.x+by, c.width-2*by
	return c
}

// start is the x of something of the given width in c.
func (c column) start(width float64) float64 {
	if c.flushRight {
		return c.x + c.width - width
	}
	return c.x
}

// lines sets text in c, a band to a line.
func lines(text string, s style, c column) []band {
	wrapped := s.wrap(text, c.width)
	bands := make([]band, len(wrapped))
	for i, line := range wrapped {
		bands[i].height = s.leading
		bands[i].write(c.start(s.width(line)), 0, s, line)
	}
	return bands
}

func space(height float64) []band { return []band{{height: height, bond: firm}} }

func rule(c column, thickness float64, color document.Color) []band {
	b := band{height: thickness, bond: firm}
	b.fill(rect{c.x, 0, c.width, thickness}, color)
	return []band{b}
}

// beside lays stacks of bands side by side, line for line.
func beside(stacks ...[]band) []band {
	var row []band
	for _, stack := range stacks {
		for i, b := range stack {
			if i == len(row) {
				row = append(row, b)
				continue
			}
			row[i].merge(b.drawing, 0)
			row[i].height = max(row[i].height, b.height)
		}
	}
	return row
}

// onGround puts a colour behind the bands.
func onGround(bands []band, c column, color document.Color) []band {
	for i := range bands {
		bands[i].grounds = append(bands[i].grounds, box{rect: rect{c.x, 0, c.width, bands[i].height}, color: color})
	}
	return bands
}

// bind makes every bond, the last included, at least as strong as least.
func bind(bands []band, least bond) {
	for i := range bands {
		bands[i].bond = max(bands[i].bond, least)
	}
}

// unit binds bands with inner, keeps the first and the last few firmly in company, and lets a page end after them.
func unit(bands []band, inner bond, few int) []band {
	if len(bands) == 0 {
		return nil
	}
	few = min(few, len(bands))
	bind(bands, inner)
	bind(bands[:few-1], firm)
	bind(bands[len(bands)-few:], firm)
	bands[len(bands)-1].bond = loose
	return bands
}

// introducing binds a title to what follows. Only one too long to share a page with that may itself be split.
func introducing(title []band) []band {
	unit(title, together, 4)
	title[len(title)-1].bond = firm
	return title
}

func below(gap float64, bands []band) []band {
	if len(bands) > 0 {
		bands[0].above = gap
	}
	return bands
}

func ledBy(lead, bands []band) []band {
	for i := range bands {
		bands[i].lead = lead
	}
	return bands
}

// heightOf leaves out the space above the first band.
func heightOf(bands []band) float64 {
	var sum float64
	for i := range bands {
		sum += bands[i].height
		if i > 0 {
			sum += bands[i].above
		}
	}
	return sum
}
