//go:build !race

package accuracy

import (
	"assay/internal/practice/doors"
	"assay/internal/practice/lab"
)

func authenticationLabs() []lab.Lab { return doors.Labs() }
