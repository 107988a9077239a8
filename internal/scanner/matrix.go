package scanner

import (
	"cmp"
	"slices"

	"assay/internal/scanmodel/outcome"
)

const maxMatrixRows = 300

// noteAccess keeps a row of the access matrix. When it is full, public rows go first.
func (s *Scan) noteAccess(row outcome.Access) {
	row.Path = s.gate.Redactor().Secrets(row.Path)
	rank := func(a outcome.Access) int {
		if a.Public {
			return 1
		}
		return 0
	}
	at, known := slices.BinarySearchFunc(s.state.Matrix, row, func(a, b outcome.Access) int {
		return cmp.Or(rank(a)-rank(b), cmp.Compare(a.Path, b.Path), cmp.Compare(a.Method, b.Method))
	})
	if !known {
		s.state.Matrix = slices.Insert(s.state.Matrix, at, row)
		s.state.Matrix = s.state.Matrix[:min(len(s.state.Matrix), maxMatrixRows)]
	}
}
