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

	"assay/internal/platform/model"
	"assay/internal/platform/model/exchange"
)

type adapter struct {
	client *bedrockruntime.Client
	model  string
	// uncached is set once the model has rejected cache points, and unmixed once it has rejected text
	// beside calls or results in one turn. No API says beforehand which models do.
	uncached, unmixed atomic.Bool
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
	output, err := a.converse(ctx, exchange.WithValidThoughts(request))
	if err != nil {
		return model.Reply{}, explain(ctx, err)
	}
	d, err := draft(output)
	if err != nil {
		return model.Reply{}, exchange.Explain(ctx, err)
	}
	return d.Reply(a.Name(), request), nil
}

// converse sends a request again without each feature that the model rejects. A rejection costs nothing.
func (a *adapter) converse(ctx context.Context, request model.Request) (*bedrockruntime.ConverseOutput, error) {
	cache, mix, thoughts := !a.uncached.Load(), !a.unmixed.Load(), true
	for {
		output, err := a.client.Converse(ctx, a.input(request, cache, mix))
		switch {
		case cache && exchange.RejectedFor(err, "cach"):
			cache = false
		case mix && exchange.RejectedFor(err, "in the same turn"):
			mix = false
		case thoughts && exchange.RejectedFor(err, exchange.BadSignature):
			thoughts, request = false, exchange.WithoutThoughts(request)
		case err != nil:
			return nil, err
		default:
			a.uncached.CompareAndSwap(false, !cache)
			a.unmixed.CompareAndSwap(false, !mix)
			return output, nil
		}
	}
}
