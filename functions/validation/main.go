// Command validation is the Lambda function for the third phase of a scan.
package main

import (
	"assay/internal/cloud"
	"assay/internal/cloud/steps"
	"assay/internal/engine/spec"
	"assay/internal/platform/model/provider"
)

func main() { cloud.Start(steps.Of(spec.Validation, provider.FromEnv), cloud.Blobs, cloud.Sealer) }
