// Command stream is the Lambda function that dispatches jobs from the table's stream.
package main

import (
	"assay/internal/app/lambda"
	"assay/internal/app/lambda/dispatch"
)

func main() { lambda.Start(dispatch.Stream) }
