package pdf

import "assay/internal/domain/report/document"

type rect struct{ x, y, w, h float64 }

type box struct {
	rect
	color  document.Color
	radius float64
}

// text is one legible line. Its y is the top of the line.
type text struct {
	x, y  float64
	style style
	value string
}

type link struct {
	rect
	target string
}

// anchor is where a section begins.
type anchor struct {
	y         float64
	id, title string
	depth     int
}

type picture struct {
	rect
	png []byte
}

// drawing is a page, or a piece of one. Its members are painted in their order.
type drawing struct {
	grounds  []box
	boxes    []box
	pictures []picture
	texts    []text
	links    []link
	anchors  []anchor
}

func (d *drawing) fill(r rect, color document.Color) { d.round(r, color, 0) }

func (d *drawing) round(r rect, color document.Color, radius float64) {
	d.boxes = append(d.boxes, box{r, color, min(radius, r.w/2, r.h/2)})
}

func (d *drawing) write(x, y float64, s style, line string) {
	if line != "" {
		d.texts = append(d.texts, text{x, y, s, line})
	}
}

func (d *drawing) writeLines(x, y float64, s style, lines []string) {
	for _, line := range lines {
		d.write(x, y, s, line)
		y += s.leading
	}
}

// merge adds other, moved down by dy.
func (d *drawing) merge(other drawing, dy float64) {
	for _, g := range other.grounds {
		g.y += dy
		d.spread(g)
	}
	for _, b := range other.boxes {
		b.y += dy
		d.boxes = append(d.boxes, b)
	}
	for _, t := range other.texts {
		t.y += dy
		d.texts = append(d.texts, t)
	}
	for _, l := range other.links {
		l.y += dy
		d.links = append(d.links, l)
	}
	for _, a := range other.anchors {
		a.y += dy
		d.anchors = append(d.anchors, a)
	}
}

// spread lengthens the ground that g continues, if there is one: viewers show a seam between two shapes that touch.
func (d *drawing) spread(g box) {
	for i := range d.grounds {
		above := &d.grounds[i]
		if gap := g.y - above.y - above.h; above.x == g.x && above.w == g.w && above.color == g.color && gap > -slack && gap < slack {
			above.h += g.h
			return
		}
	}
	d.grounds = append(d.grounds, g)
}
