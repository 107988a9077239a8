// Command browser is the Lambda function that runs one job in Chromium.
package main

import (
	"assay/internal/cloud"
	"assay/internal/cloud/browsing"
)

func main() { cloud.StartAlone(browsing.Handler) }
