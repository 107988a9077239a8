//go:build !race

package accuracy

import "assay/internal/practice/lab"

func clientLabs() []lab.Lab { return []lab.Lab{} }
