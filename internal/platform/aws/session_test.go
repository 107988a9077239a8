package aws_test

import (
	"net/url"
	"testing"

	"assay/internal/platform"
	"assay/internal/platform/aws"
	"assay/internal/platform/porttest"
)

func TestAFunctionSignsWithTheRoleInItsEnvironment(t *testing.T) {
	for name, value := range map[string]string{
		"AWS_REGION": "eu-west-1", "AWS_ACCESS_KEY_ID": "role", "AWS_SECRET_ACCESS_KEY": "secret", "AWS_SESSION_TOKEN": "token",
		"AWS_ENDPOINT_URL": "",
	} {
		t.Setenv(name, value)
	}
	blobs := porttest.Must(aws.FromEnvironment("")).Blobs("bucket")
	signed := porttest.Must(blobs.Link(t.Context(), "file", platform.Download{Filename: "scan.csv"}, platform.LinkLifetime))
	link := porttest.Must(url.Parse(signed))
	if link.Host != "bucket.s3.eu-west-1.amazonaws.com" || link.Query().Get("X-Amz-Security-Token") != "token" {
		t.Errorf("link: %s", link)
	}
	t.Setenv("AWS_SECRET_ACCESS_KEY", "")
	if _, err := aws.FromEnvironment(""); err == nil {
		t.Error("a session was made without credentials")
	}
}
