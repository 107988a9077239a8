// Command account is the Lambda function for the routes of keys, users, integrations and the audit log, and for the API's unknown routes.
package main

import (
	"assay/internal/app/lambda"
	"assay/internal/app/lambda/gateway"
	"assay/internal/transport/api"
)

func main() { lambda.Start(gateway.Serve(api.AccountHandler), lambda.Sealer, lambda.Mail) }
