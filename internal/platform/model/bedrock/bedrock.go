// Package bedrock is the model port on Amazon Bedrock's Converse API.
package bedrock

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime"
	"github.com/aws/smithy-go"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"assay/internal/platform/model"
	"assay/internal/platform/model/exchange"
)

type adapter struct {
	client *bedrockruntime.Client
	model  string
	// uncached is set once the model has rejected cache points. No API says beforehand which do.
	uncached atomic.Bool
}

// New finds credentials, and the region if it is "", as AWS's tools do. It makes no call, and uses no key.
func New(ctx context.Context, endpoint exchange.Endpoint, region string) (model.Model, error) {
	loaded, err := config.LoadDefaultConfig(ctx, config.WithRegion(region), config.WithDefaultsMode(aws.DefaultsModeStandard))
	if err != nil {
		return nil, fmt.Errorf("load the AWS configuration: %w", err)
	}
	if loaded.Region == "" {
		return nil, errors.New("no AWS region is configured: set AWS_REGION")
	}
	if configured, ok := loaded.HTTPClient.(*awshttp.BuildableClient); ok && endpoint.Transport == nil {
		endpoint.Transport = configured.GetTransport() // with the roots of AWS_CA_BUNDLE
	}
	return &adapter{model: endpoint.Model, client: bedrockruntime.NewFromConfig(loaded, func(o *bedrockruntime.Options) {
		o.HTTPClient, o.Retryer, o.RetryMaxAttempts = exchange.Client{Transport: endpoint.Transport}, aws.NopRetryer{}, 0
		if endpoint.URL != "" {
			o.BaseEndpoint = &endpoint.URL
		}
	})}, nil
}

func (a *adapter) Name() string { return "bedrock/" + a.model }

func (a *adapter) Reply(ctx context.Context, request model.Request) (model.Reply, error) {
	cache := !a.uncached.Load()
	output, err := a.client.Converse(ctx, a.input(request, cache))
	if cache && exchange.RejectedFor(err, "cach") {
		if output, err = a.client.Converse(ctx, a.input(request, false)); err == nil {
			a.uncached.Store(true)
		}
	}
	if err != nil {
		return model.Reply{}, explain(ctx, err)
	}
	d, err := draft(output)
	if err != nil {
		return model.Reply{}, exchange.Explain(ctx, err)
	}
	return d.Reply(a.Name(), request), nil
}

func explain(ctx context.Context, err error) error {
	_, unanswered := errors.AsType[*smithyhttp.RequestSendError](err)
	_, unreadable := errors.AsType[*smithy.DeserializationError](err)
	if unanswered || unreadable || ctx.Err() != nil {
		return exchange.Explain(ctx, err)
	}
	// The SDK's own words may quote what a credential process printed.
	return &model.Error{Fault: model.Rejected, Reason: "no request to Bedrock could be signed: check the AWS credentials and region"}
}
