// Command discovery is the Lambda function for the second phase of a scan.
package main

import (
	"assay/internal/cloud"
	"assay/internal/cloud/steps"
	"assay/internal/engine/spec"
	"assay/internal/platform/model/provider"
)

func main() { cloud.Start(steps.Of(spec.Discovery, provider.FromEnv), cloud.Blobs, cloud.Sealer) }
