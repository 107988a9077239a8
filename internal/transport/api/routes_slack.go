package api

import (
	"context"

	"assay/internal/domain/notify/chat"
	"assay/internal/domain/service"
	"assay/internal/transport/api/wire"
)

func slackRoutes(s service.Service) []route {
	at := section{Account, "/integrations/slack"}
	return []route{
		one(at.op("GET", "", "getSlack", "Read the Slack connection and its settings"),
			func(ctx context.Context, c plain) (chat.Status, error) {
				return s.Chat.Get(ctx, c.caller)
			}),
		byBody(at.op("PUT", "", "updateSlack", "Change the Slack settings that are given, and keep the rest"), s.Chat.Update, asIs),
		one(at.op("DELETE", "", "disconnectSlack", "Disconnect the Slack workspace"),
			func(ctx context.Context, c plain) (wire.Deleted, error) {
				teamID, err := s.Chat.Disconnect(ctx, c.caller)
				return wire.Deleted{ID: teamID, Deleted: true}, err
			}),
	}
}
