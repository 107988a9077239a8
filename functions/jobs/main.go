// Command jobs is the Lambda function that runs one job.
package main

import (
	"assay/internal/cloud"
	"assay/internal/cloud/steps"
)

func main() { cloud.Start(steps.Worker, cloud.Blobs, cloud.Sealer, cloud.Workflow, cloud.Mail) }
