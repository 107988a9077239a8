package gate

import (
	"bytes"
	"io"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/memory"
)

// These estimate the memory that a unit of work needs for a reply.
const (
	// readingCopies allows for a buffer that grows, and for the text that is decoded from it.
	readingCopies = 4
	// pageCopies allows for the several replies that a check compares.
	pageCopies = 10
	// A tag, a line or a member becomes a node or a fragment, and what makes those has a limit.
	partBytes, mostParts = 300, 120_000
)

// costOf leaves out the parsers of scripts and descriptions, which have their own part of the allowance.
func costOf(req endpoint.Request, reply *endpoint.Response) int {
	parts := 0
	for _, sign := range []string{"<", "\n", ","} {
		parts += bytes.Count(reply.Body, []byte(sign))
	}
	if req.Large && !reply.IsHTML() {
		return readingCopies*len(reply.Body) + partBytes*min(parts, mostParts)/8
	}
	return max(readingCopies*len(reply.Body), pageCopies*min(len(reply.Body), MaxBodyBytes)) + partBytes*min(parts, mostParts)
}

// readCharged is io.ReadAll, with what has been read so far charged to hold.
func readCharged(body io.Reader, hold *memory.Hold) ([]byte, error) {
	r := chargingReader{Reader: body, hold: hold}
	content, err := io.ReadAll(&r)
	if r.charged > 0 {
		_ = hold.Reading(-r.charged) // Giving back needs no room.
	}
	return content, err
}

type chargingReader struct {
	io.Reader
	hold          *memory.Hold
	read, charged int
}

func (r *chargingReader) Read(p []byte) (int, error) {
	const step = 256 << 10
	n, err := r.Reader.Read(p)
	r.read += n
	if due := readingCopies*r.read - r.charged; due >= step {
		r.charged += due
		if err := r.hold.Reading(due); err != nil {
			return n, err
		}
	}
	return n, err
}
