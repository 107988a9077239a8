package dashboard

import (
	"slices"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
)

// matrix has a column for each user, whatever their order in a scan's rows.
type matrix struct {
	Users []string
	Rows  []matrixRow
}

type matrixRow struct {
	outcome.Access
	Cells []matrixCell
}

// matrixCell has no Result for a user who was not tried.
type matrixCell struct {
	outcome.Reach
	// Finder is the user whom the others are compared with.
	Finder bool
}

func matrixOf(rows []outcome.Access) matrix {
	var m matrix
	for _, row := range rows {
		for _, reach := range row.Users {
			if reach.Name != spec.Anonymous && !slices.Contains(m.Users, reach.Name) {
				m.Users = append(m.Users, reach.Name)
			}
		}
	}
	m.Users = append(m.Users, spec.Anonymous)
	for _, row := range rows {
		cells := make([]matrixCell, len(m.Users))
		for i, name := range m.Users {
			cells[i].Name = name
		}
		for i, reach := range row.Users {
			cells[slices.Index(m.Users, reach.Name)] = matrixCell{reach, i == 0}
		}
		m.Rows = append(m.Rows, matrixRow{row, cells})
	}
	return m
}
