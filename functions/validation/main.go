// Command validation is the Lambda function for the third phase of a scan.
package main

import (
	"assay/internal/app/lambda"
	"assay/internal/app/lambda/steps"
	"assay/internal/platform/model/provider"
	"assay/internal/scanmodel/spec"
)

func main() { lambda.Start(steps.Of(spec.Validation, provider.FromEnv), lambda.Blobs, lambda.Sealer) }
