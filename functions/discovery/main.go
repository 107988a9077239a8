// Command discovery is the Lambda function for the second phase of a scan.
package main

import (
	"assay/internal/app/lambda"
	"assay/internal/app/lambda/steps"
	"assay/internal/platform/model/provider"
	"assay/internal/scanmodel/spec"
)

func main() { lambda.Start(steps.Of(spec.Discovery, provider.FromEnv), lambda.Blobs, lambda.Sealer) }
