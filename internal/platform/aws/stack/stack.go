// Package stack connects an operator and reads a CloudFormation stack. It stands apart to keep its clients out of the functions.
package stack

import (
	"context"
	"errors"
	"fmt"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"

	"assay/internal/platform/aws"
)

// Outputs reads the outputs of a CloudFormation stack.
func Outputs(ctx context.Context, s aws.Session, stack string) (map[string]string, error) {
	if stack == "" { // which would describe every stack
		return nil, errors.New("the stack's name is empty")
	}
	described, err := cloudformation.NewFromConfig(s.Config).DescribeStacks(ctx, &cloudformation.DescribeStacksInput{StackName: &stack})
	if err != nil {
		return nil, fmt.Errorf("read the stack %s in %s: %w", stack, s.Config.Region, err)
	}
	outputs := map[string]string{}
	for _, found := range described.Stacks {
		for _, output := range found.Outputs {
			outputs[sdk.ToString(output.OutputKey)] = sdk.ToString(output.OutputValue)
		}
	}
	return outputs, nil
}
