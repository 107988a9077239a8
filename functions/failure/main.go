// Command failure is the Lambda function that fails a scan when its state machine gives up.
package main

import (
	"assay/internal/app/lambda"
	"assay/internal/app/lambda/failure"
)

func main() { lambda.Start(failure.Handler) }
