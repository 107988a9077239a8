package crawl

const (
	// maxMarkup bounds the elements and attributes that are read of one reply, with the markup nested in it.
	maxMarkup = 150_000
	// maxLinkBytes bounds the addresses and bodies that one reply gives.
	maxLinkBytes = 8 << 20
)

// effort counts what has been read of one reply. A few bytes of markup can make hundreds of bytes of elements and links.
type effort struct{ markup, linkBytes int }

// spent gives the effort that a document shares with those nested in it.
func (d *document) spent() *effort {
	if d.effort == nil {
		d.effort = &effort{}
	}
	return d.effort
}

// hasRoomForMarkup counts elements and attributes.
func (d *document) hasRoomForMarkup(count int) bool {
	d.spent().markup += count
	d.cutOff = d.cutOff || d.effort.markup > maxMarkup
	return d.effort.markup <= maxMarkup
}

// keep adds links, for as long as there is room.
func (d *document) keep(links ...link) {
	for _, l := range links {
		if d.isFull() {
			d.cutOff = true
			return
		}
		d.links = append(d.links, l)
		d.effort.linkBytes += len(l.ref) + len(l.query) + len(l.body) + len(l.label)
	}
}

func (d *document) isFull() bool {
	return d.spent().linkBytes > maxLinkBytes || len(d.links) >= maxLinksPerPage
}

// costOfLinks estimates the memory that it takes to follow the links of a document at this address.
func (d *document) costOfLinks(address string) int {
	const visitBytes, copies = 1200, 3
	return len(d.links)*visitBytes + copies*min(d.spent().linkBytes+len(d.links)*(len(address)+len(d.base)), maxLinkBytes)
}
