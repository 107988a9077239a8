// Command dashboard is the Lambda function for the dashboard, and for every address that no other function has.
package main

import (
	"assay/internal/api"
	"assay/internal/cloud"
	"assay/internal/cloud/gateway"
	"assay/internal/dashboard"
)

func serve(h cloud.Home) gateway.Handler {
	return gateway.Adapt(dashboard.Handler(h.Service, api.Handler(h.Service, api.Account)))
}

func main() { cloud.Start(serve, cloud.Blobs, cloud.Sealer, cloud.Mail) }
