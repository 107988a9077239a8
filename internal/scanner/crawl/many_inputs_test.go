package crawl

import (
	"fmt"
	"net/url"
	"testing"

	"assay/internal/devtools/seeded"
	"assay/internal/scanmodel/spec"
)

func TestARequestWithManyInputsIsReadInLinearSpace(t *testing.T) {
	body := "a=1"
	for i := range 2000 {
		body += fmt.Sprintf("&field%d=1", i)
	}
	f := newRig(t, spec.WritesNone, nil).Fetcher
	visit, _ := link{ref: "/", method: "POST", contentType: "application/x-www-form-urlencoded", body: body}.visit(
		&url.URL{Scheme: "http", Host: "app.test"}, "marker")
	if spent := seeded.Allocated(func() { f.withoutSecrets(visit) }) >> 20; spent > 50 || len(visit.Inputs) != 2001 {
		t.Errorf("%d inputs took %d MB", len(visit.Inputs), spent)
	}
}
