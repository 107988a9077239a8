package catalog

import "assay/internal/engine/check"

func authentication() []check.Check {
	return []check.Check{}
}
