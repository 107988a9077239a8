package catalog

import "assay/internal/engine/check"

func clientSide() []check.Check {
	return []check.Check{}
}
