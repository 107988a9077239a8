//go:build !race

package accuracy

import (
	"assay/internal/practice/depot"
	"assay/internal/practice/lab"
	"assay/internal/practice/parcels"
	"assay/internal/practice/registry"
	"assay/internal/practice/workshop"
)

func injectionLabs() []lab.Lab {
	return []lab.Lab{workshop.Lab(), registry.Lab(), parcels.Lab(), depot.Lab()}
}
