//go:build !race

package accuracy

import (
	"assay/internal/practice/lab"
	"assay/internal/practice/live"
	"assay/internal/practice/scripted"
)

func clientLabs() []lab.Lab { return []lab.Lab{scripted.Lab(), live.Lab()} }
