//go:build !race

package accuracy

import "assay/internal/practice/lab"

func authenticationLabs() []lab.Lab { return []lab.Lab{} }
