//go:build !race

package accuracy

import "assay/internal/practice/lab"

func injectionLabs() []lab.Lab { return []lab.Lab{} }
