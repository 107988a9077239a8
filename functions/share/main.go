// Command share is the Lambda function for what strangers reach: the pages of share links, and the callback.
package main

import (
	"assay/internal/app/lambda"
	"assay/internal/app/lambda/gateway"
	"assay/internal/transport/api"
)

func main() { lambda.Start(gateway.Serve(api.ShareHandler), lambda.Blobs, lambda.Mail) }
