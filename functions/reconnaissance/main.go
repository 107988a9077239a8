// Command reconnaissance is the Lambda function for the first phase of a scan.
package main

import (
	"assay/internal/cloud"
	"assay/internal/cloud/steps"
	"assay/internal/engine/spec"
	"assay/internal/platform/model/provider"
)

func main() { cloud.Start(steps.Of(spec.Reconnaissance, provider.FromEnv), cloud.Blobs, cloud.Sealer) }
