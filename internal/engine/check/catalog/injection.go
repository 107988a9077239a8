package catalog

import "assay/internal/engine/check"

func injection() []check.Check {
	return []check.Check{}
}
