package aws

import (
	"context"
	"errors"
	"fmt"
	"time"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/kms"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/sesv2"
	"github.com/aws/aws-sdk-go-v2/service/sfn"

	"assay/internal/platform/mail"
)

// Session makes adapters. A program links only the clients of those that it asks for.
type Session struct{ Config sdk.Config }

// Connect finds the region and credentials as AWS's tools do. A non-empty
// endpoint replaces that of every service, as for an emulator.
func Connect(ctx context.Context, endpoint string) (Session, error) {
	// The SDK retries throttling and server errors, with jitter. Its default of three tries gives up within a burst.
	const attempts, longestPause = 5, 2 * time.Second
	loaded, err := config.LoadDefaultConfig(ctx, config.WithRetryer(func() sdk.Retryer {
		return retry.NewStandard(func(o *retry.StandardOptions) { o.MaxAttempts, o.MaxBackoff = attempts, longestPause })
	}))
	if err != nil {
		return Session{}, fmt.Errorf("load the AWS configuration: %w", err)
	}
	if loaded.Region == "" {
		return Session{}, errors.New("no AWS region is configured: set AWS_REGION")
	}
	if endpoint != "" {
		loaded.BaseEndpoint = &endpoint
	}
	return Session{Config: loaded}, nil
}

// Table gives the table port.
func (s Session) Table(name string, clock func() time.Time) Table {
	return Table{Client: dynamodb.NewFromConfig(s.Config), Name: name, Clock: clock}
}

// Blobs gives the blob port.
func (s Session) Blobs(bucket string) Blobs {
	return Blobs{bucket: bucket, client: s3.NewFromConfig(s.Config, func(o *s3.Options) {
		o.UsePathStyle = o.BaseEndpoint != nil // an emulator has no host name for each bucket
		o.DisableLogOutputChecksumValidationSkipped = true
	})}
}

// Sealer gives the sealing port, on a KMS key's id or alias.
func (s Session) Sealer(key string, clock func() time.Time) *Sealer {
	return &Sealer{client: kms.NewFromConfig(s.Config), key: key, clock: clock}
}

// Workflow gives the workflow port, on a state machine's ARN.
func (s Session) Workflow(stateMachine string) Workflow {
	return Workflow{client: sfn.NewFromConfig(s.Config), stateMachine: stateMachine}
}

// Mailer gives the mail port, for an address that SES has verified.
func (s Session) Mailer(from mail.Sender) Mailer {
	return Mailer{client: sesv2.NewFromConfig(s.Config), from: from}
}
