// Command findings is the Lambda function for the routes of findings.
package main

import (
	"assay/internal/app/lambda"
	"assay/internal/app/lambda/gateway"
	"assay/internal/transport/api"
)

func main() { lambda.Start(gateway.Serve(api.FindingsHandler), lambda.Blobs, lambda.Sealer) }
