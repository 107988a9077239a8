package discover

import (
	"cmp"
	"slices"

	"assay/internal/scanmodel/outcome"
)

const maxMatrixRows = 300

// noteAccess keeps a row of the access matrix. When it is full, public rows go first.
func (p *Phase) noteAccess(row outcome.Access) {
	row.Path = p.target.Gate.Redactor().Name(row.Path)
	rank := func(a outcome.Access) int {
		if a.Public {
			return 1
		}
		return 0
	}
	at, known := slices.BinarySearchFunc(p.state.Matrix, row, func(a, b outcome.Access) int {
		return cmp.Or(rank(a)-rank(b), cmp.Compare(a.Path, b.Path), cmp.Compare(a.Method, b.Method))
	})
	if !known {
		p.state.Matrix = slices.Insert(p.state.Matrix, at, row)
		p.state.Matrix = p.state.Matrix[:min(len(p.state.Matrix), maxMatrixRows)]
	}
}
