// Command scans is the Lambda function for the routes of scans, applications and targets.
package main

import (
	"assay/internal/app/lambda"
	"assay/internal/app/lambda/gateway"
	"assay/internal/transport/api"
)

func main() { lambda.Start(gateway.Serve(api.ScansHandler), lambda.Blobs, lambda.Sealer) }
