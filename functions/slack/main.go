// Command slack is the Lambda function that acknowledges Slack's commands and buttons.
package main

import (
	"net/http"

	"assay/internal/app/lambda"
	"assay/internal/app/lambda/gateway"
	"assay/internal/transport/slack"
)

func serve(h lambda.Deployment) gateway.Handler {
	return gateway.Adapt(slack.Handler(h.Service.Chat, http.NotFoundHandler()))
}

func main() { lambda.Start(serve, lambda.Sealer) }
