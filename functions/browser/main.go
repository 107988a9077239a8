// Command browser is the Lambda function that runs one job in Chromium.
package main

import (
	"assay/internal/app/lambda"
	"assay/internal/app/lambda/browserjob"
)

func main() { lambda.StartAlone(browserjob.Handler) }
