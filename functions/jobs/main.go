// Command jobs is the Lambda function that runs one job.
package main

import (
	"assay/internal/app/lambda"
	"assay/internal/app/lambda/steps"
)

func main() { lambda.Start(steps.Worker, lambda.Blobs, lambda.Sealer, lambda.Workflow, lambda.Mail) }
