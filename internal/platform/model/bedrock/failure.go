package bedrock

import (
	"context"
	_ "embed"
	"errors"

	"github.com/aws/smithy-go"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"assay/internal/platform/model"
	"assay/internal/platform/model/exchange"
)

// notEnabledPhrases tell a model that the account has not enabled from a wrong id or a missing IAM permission, whose exceptions it shares.
//
//go:embed not_enabled.txt
var notEnabledPhrases string

var notEnabled = exchange.AnyPhrase(notEnabledPhrases)

func explain(ctx context.Context, err error) error {
	failure, answered := errors.AsType[*exchange.Failure](err)
	if answered && failure.Fault() == model.Rejected && notEnabled.MatchString(failure.Message) {
		return &model.Error{Fault: model.Rejected, Reason: "the model is not enabled for this AWS account: in the Bedrock console's " +
			"model catalog, submit the use-case form if it asks for one, and call the model once as a user who has " +
			"aws-marketplace:Subscribe and aws-marketplace:ViewSubscriptions; then wait 15 minutes"}
	}
	_, unanswered := errors.AsType[*smithyhttp.RequestSendError](err)
	_, unreadable := errors.AsType[*smithy.DeserializationError](err)
	if unanswered || unreadable || ctx.Err() != nil {
		return exchange.Explain(ctx, err)
	}
	// The SDK's own words may quote what a credential process printed.
	return &model.Error{Fault: model.Rejected, Reason: "no request to Bedrock could be signed: check the AWS credentials and region"}
}
