// Package invoke hands events to Lambda functions. It stands apart since importing that client adds to every function's size.
package invoke

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	transport "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/service/lambda"
	"github.com/aws/aws-sdk-go-v2/service/lambda/types"

	"assay/internal/platform/aws"
)

// maxPayload is Lambda's limit on the event of a call.
const maxPayload = 6 << 20

// ErrNotInvoked marks the error of a call that certainly did not run.
var ErrNotInvoked = errors.New("the function was not invoked")

// Function is a Lambda function.
type Function struct {
	client *lambda.Client
	name   string
}

// New gives the function with this name.
func New(s aws.Session, name string) Function {
	return Function{client: lambda.NewFromConfig(s.Config), name: name}
}

// Send queues an event and does not wait for it to run. Lambda may deliver it twice.
func (f Function) Send(ctx context.Context, event any) error {
	payload, err := json.Marshal(event)
	if err != nil {
		return err
	}
	input := &lambda.InvokeInput{FunctionName: &f.name, InvocationType: types.InvocationTypeEvent, Payload: payload}
	if _, err := f.client.Invoke(ctx, input); err != nil {
		return fmt.Errorf("invoke %s: %w", f.name, err)
	}
	return nil
}

// Call runs the function at most once, in an execution environment that serves
// only tenant, and decodes its answer. The function does not stop when ctx ends.
func (f Function) Call(ctx context.Context, tenant string, event, answer any) error {
	payload, err := json.Marshal(event)
	if err != nil || len(payload) > maxPayload {
		return errors.Join(fmt.Errorf("%w with an event of %d bytes", ErrNotInvoked, len(payload)), err)
	}
	output, err := f.client.Invoke(ctx, &lambda.InvokeInput{FunctionName: &f.name, TenantId: &tenant, Payload: payload}, retryOnlyThrottling)
	switch {
	case wasTurnedAway(err):
		return fmt.Errorf("%w: %w", ErrNotInvoked, err)
	case err != nil:
		return fmt.Errorf("invoke %s: %w", f.name, err)
	case output.FunctionError != nil:
		return fmt.Errorf("%s failed: %.300s", f.name, output.Payload)
	default:
		return json.Unmarshal(output.Payload, answer)
	}
}

// retryOnlyThrottling replaces the session's retries: after any other failure the function may have run.
func retryOnlyThrottling(o *lambda.Options) {
	o.Retryer = retry.NewStandard(func(o *retry.StandardOptions) {
		o.Retryables = []retry.IsErrorRetryable{retry.IsErrorRetryableFunc(func(err error) sdk.Ternary {
			return sdk.BoolTernary(statusOf(err) == http.StatusTooManyRequests)
		})}
	})
}

// wasTurnedAway recognises Lambda's own refusals. It answers 502 for a function
// that it cannot start, such as an image that has gone inactive.
func wasTurnedAway(err error) bool {
	status := statusOf(err)
	return status/100 == 4 || status == http.StatusBadGateway
}

func statusOf(err error) int {
	if response, ok := errors.AsType[*transport.ResponseError](err); ok {
		return response.HTTPStatusCode()
	}
	return 0
}
