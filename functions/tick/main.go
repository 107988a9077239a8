// Command tick is the Lambda function that dispatches due jobs each minute.
package main

import (
	"assay/internal/app/lambda"
	"assay/internal/app/lambda/dispatch"
)

func main() { lambda.Start(dispatch.Tick) }
