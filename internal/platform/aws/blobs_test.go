package aws_test

import (
	"net/http"
	"net/url"
	"testing"

	"assay/internal/platform"
	"assay/internal/platform/aws"
	"assay/internal/platform/porttest"
)

// The emulator checks neither a link's expiry nor how it presents its file.
func TestALinkIsBriefAndNamesItsFile(t *testing.T) {
	blobs := aws.Session{Config: sdkConfig(t, http.NotFoundHandler())}.Blobs("bucket")
	as := platform.Download{ContentType: "text/csv", Filename: "scan.csv"}
	link := porttest.Must(blobs.Link(t.Context(), "acct/file", as, platform.LinkLifetime))
	query := porttest.Must(url.Parse(link)).Query()
	if query.Get("X-Amz-Expires") != "300" || query.Get("X-Amz-SignedHeaders") != "host" ||
		query.Get("response-content-type") != "text/csv" || query.Get("response-content-disposition") != "attachment; filename=scan.csv" {
		t.Errorf("link: %s", link)
	}
}
