// Command share is the Lambda function for what strangers reach: the pages of share links, and the callback.
package main

import (
	"assay/internal/api"
	"assay/internal/cloud"
	"assay/internal/cloud/gateway"
)

func main() { cloud.Start(gateway.Serve(api.Share), cloud.Blobs, cloud.Mail) }
