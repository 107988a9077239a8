package stack

import (
	"context"
	"errors"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/config"

	"assay/internal/platform/aws"
)

// Connect finds an operator's region and credentials as AWS's tools do.
func Connect(ctx context.Context) (aws.Session, error) {
	loaded, err := config.LoadDefaultConfig(ctx, config.WithRetryer(aws.NewRetryer))
	if err != nil {
		return aws.Session{}, fmt.Errorf("load the AWS configuration: %w", err)
	}
	if loaded.Region == "" {
		return aws.Session{}, errors.New("no AWS region is configured: set AWS_REGION")
	}
	return aws.Session{Config: loaded}, nil
}
