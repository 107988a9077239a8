// Command reports is the Lambda function for the routes of reports, branding, schedules and share links.
package main

import (
	"assay/internal/api"
	"assay/internal/cloud"
	"assay/internal/cloud/gateway"
)

func main() { cloud.Start(gateway.Serve(api.Reports), cloud.Blobs, cloud.Sealer, cloud.Mail) }
