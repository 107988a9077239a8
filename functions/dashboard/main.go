// Command dashboard is the Lambda function for the dashboard, and for every address that no other function has.
package main

import (
	"assay/internal/app/lambda"
	"assay/internal/app/lambda/gateway"
	"assay/internal/transport/api"
	"assay/internal/transport/dashboard"
)

func serve(h lambda.Deployment) gateway.Handler {
	return gateway.Adapt(dashboard.Handler(h.Service, api.AccountHandler(h.Service)))
}

func main() { lambda.Start(serve, lambda.Blobs, lambda.Sealer, lambda.Mail) }
