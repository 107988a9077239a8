package produce

import (
	"context"

	"assay/internal/domain/report"
	"assay/internal/domain/report/compose"
)

// Gather lets a test change the facts of a real scan before they are rendered.
func (p Producer) Gather(ctx context.Context, order report.Order) (compose.Facts, error) {
	return p.gather(ctx, order)
}
