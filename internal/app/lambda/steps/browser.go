package steps

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"

	"assay/internal/app/lambda"
	"assay/internal/platform/aws/invoke"
	"assay/internal/scanner/browser"
	"assay/internal/scanner/browser/remote"
)

// Browser gives the port on the browser function, or nil in a stack that has none.
func Browser(h lambda.Deployment) browser.Port {
	name := h.Getenv("ASSAY_BROWSER_FUNCTION")
	if name == "" {
		return nil
	}
	function := invoke.New(h.Session, name)
	return remote.New(func(ctx context.Context, order remote.Request) (report remote.Response, _ error) {
		// Each scan is a tenant, so a page that took over its browser could meet no other scan.
		scanID := order.Lease.Scan.ID
		err := function.Call(ctx, cmp.Or(scanID, rand.Text()), order, &report)
		if ctx.Err() == nil && (err != nil || report.Unavailable != "") {
			h.Service.Logger.ErrorContext(ctx, "the browser function failed", "scan_id", scanID, "error", err, "unavailable", report.Unavailable)
		}
		if errors.Is(err, invoke.ErrNotInvoked) {
			return report, fmt.Errorf("%w: Lambda did not start the browser function", remote.ErrNotBegun)
		}
		return report, err
	})
}
