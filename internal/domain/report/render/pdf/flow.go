package pdf

// flow deals bands onto pages. Its zero value has no pages.
type flow struct {
	pages []drawing
	y     float64
	// waiting are bound to a band that is yet to come.
	waiting []band
}

func (f *flow) add(bands []band) {
	if len(bands) == 0 {
		return
	}
	f.waiting = append(f.waiting, bands...)
	if bands[len(bands)-1].bond == loose {
		f.deal(f.waiting, loose)
		f.waiting = f.waiting[:0]
	}
}

func (f *flow) finish() []drawing {
	f.deal(f.waiting, loose)
	return f.pages
}

// deal may end a page at any bond up to breakable, and at a stronger one only in a run that no page can hold.
func (f *flow) deal(bands []band, breakable bond) {
	start := 0
	for i := range bands {
		if bands[i].bond > breakable && i < len(bands)-1 {
			continue
		}
		run := bands[start : i+1]
		start = i + 1
		if len(run) > 1 && heightOf(run[0].lead)+heightOf(run) > bodyHeight {
			f.deal(run, breakable+1)
		} else {
			f.place(run)
		}
	}
}

func (f *flow) place(run []band) {
	f.y += run[0].above
	if len(f.pages) == 0 || f.y+max(heightOf(run), run[0].room) > bottom+slack {
		f.pages = append(f.pages, drawing{})
		f.y = top
		f.stack(run[0].lead)
	}
	f.stack(run)
}

func (f *flow) stack(bands []band) {
	for i := range bands {
		if i > 0 {
			f.y += bands[i].above
		}
		f.pages[len(f.pages)-1].merge(bands[i].drawing, f.y)
		f.y += bands[i].height
	}
}
