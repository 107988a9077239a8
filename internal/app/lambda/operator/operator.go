// Package operator opens a deployed stack from outside its functions.
package operator

import (
	"context"
	"fmt"
	"log/slog"

	"assay/internal/app/lambda"
	"assay/internal/platform/aws/stack"
)

// OpenStack wires a Deployment for the operator of a stack, from its outputs.
func OpenStack(ctx context.Context, name string, logger *slog.Logger) (lambda.Deployment, error) {
	session, err := stack.Connect(ctx)
	if err != nil {
		return lambda.Deployment{}, err
	}
	outputs, err := stack.Outputs(ctx, session, name)
	if err != nil {
		return lambda.Deployment{}, err
	}
	if outputs["TableName"] == "" || outputs["SealKeyId"] == "" {
		return lambda.Deployment{}, fmt.Errorf("%s is not an Assay stack, or is still being created", name)
	}
	settings := map[string]string{
		"ASSAY_TABLE": outputs["TableName"], "ASSAY_BUCKET": outputs["BucketName"],
		"ASSAY_SEAL_KEY": outputs["SealKeyId"], "ASSAY_STATE_MACHINE": outputs["StateMachineArn"],
	}
	getenv := func(variable string) string { return settings[variable] }
	return lambda.OpenWith(session, getenv, logger, lambda.Blobs, lambda.Sealer, lambda.Workflow)
}
