// Command reconnaissance is the Lambda function for the first phase of a scan.
package main

import (
	"assay/internal/app/lambda"
	"assay/internal/app/lambda/steps"
	"assay/internal/platform/model/provider"
	"assay/internal/scanmodel/spec"
)

func main() {
	lambda.Start(steps.Of(spec.Reconnaissance, provider.FromEnv), lambda.Blobs, lambda.Sealer)
}
