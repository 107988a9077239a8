//go:build !race

package acceptance_test

import (
	"strings"
	"testing"

	"assay/internal/app/demo/bookshop"
	"assay/internal/devtools/acceptance/harness"
	"assay/internal/devtools/slow"
)

func TestALargeExportComesByALink(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	service := harness.Start(t)
	user, model := service.NewUser(), service.Model()
	model.Description = strings.Repeat("long ", 60_000)
	id := user.Start(harness.SlowScan(harness.Site(t, bookshop.Options{}))).ID
	service.Seed(user, id, harness.Copies(model, 20))

	reply := user.Get("/findings/export?scan_id=" + id)
	if found := exportedFindings(t, reply); len(found) != 20 || len(reply.Body) < 6e6 {
		t.Errorf("%d findings in %d bytes", len(found), len(reply.Body))
	}
}
