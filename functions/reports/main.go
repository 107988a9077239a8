// Command reports is the Lambda function for the routes of reports, branding, schedules and share links.
package main

import (
	"assay/internal/app/lambda"
	"assay/internal/app/lambda/gateway"
	"assay/internal/transport/api"
)

func main() {
	lambda.Start(gateway.Serve(api.ReportsHandler), lambda.Blobs, lambda.Sealer, lambda.Mail)
}
