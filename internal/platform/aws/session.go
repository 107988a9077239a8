package aws

import (
	"cmp"
	"errors"
	"os"
	"time"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/kms"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/sesv2"
	"github.com/aws/aws-sdk-go-v2/service/sfn"

	"assay/internal/platform/mail"
)

// Session makes adapters. A program links only the clients of those that it asks for.
type Session struct{ Config sdk.Config }

// FromEnvironment gives the session of a Lambda function, whose region and credentials are in its variables. The SDK's own search
// is left to stack.Connect, since it links the clients of four more services. A non-empty endpoint replaces that of every service.
func FromEnvironment(endpoint string) (Session, error) {
	role := credentials.NewStaticCredentialsProvider(
		os.Getenv("AWS_ACCESS_KEY_ID"), os.Getenv("AWS_SECRET_ACCESS_KEY"), os.Getenv("AWS_SESSION_TOKEN"))
	config := sdk.Config{
		Region: os.Getenv("AWS_REGION"), Credentials: role, Retryer: NewRetryer,
		RequestChecksumCalculation: sdk.RequestChecksumCalculationWhenSupported,
		ResponseChecksumValidation: sdk.ResponseChecksumValidationWhenSupported,
	}
	if config.Region == "" || !role.Value.HasKeys() {
		return Session{}, errors.New("AWS_REGION, AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY must be set, as Lambda sets them")
	}
	if endpoint = cmp.Or(endpoint, os.Getenv("AWS_ENDPOINT_URL")); endpoint != "" {
		config.BaseEndpoint = &endpoint
	}
	return Session{Config: config}, nil
}

// NewRetryer retries throttling and server errors, with jitter. The SDK's default of three tries gives up within a burst.
func NewRetryer() sdk.Retryer {
	const attempts, longestPause = 5, 2 * time.Second
	return retry.NewStandard(func(o *retry.StandardOptions) { o.MaxAttempts, o.MaxBackoff = attempts, longestPause })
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

// Mailer gives the mail port, for an address that SES has verified. It leaves retries to the job that sends:
// SES has no idempotency token, so each of the SDK's own could deliver the message once more.
func (s Session) Mailer(from mail.Sender) Mailer {
	return Mailer{client: sesv2.NewFromConfig(s.Config, func(o *sesv2.Options) { o.Retryer = sdk.NopRetryer{} }), from: from}
}
