package api

import (
	"context"

	"assay/internal/domain/notify/chat"
	"assay/internal/domain/service"
	"assay/internal/transport/api/wire"
)

func slackRoutes(s service.Service) []route {
	op := func(method, id, summary string) Operation {
		return Operation{Method: method, Path: Prefix + "/integrations/slack", Group: Account, ID: id, Summary: summary}
	}
	return []route{
		one(op("GET", "getSlack", "Read the Slack connection and its settings"), func(ctx context.Context, c plain) (chat.Status, error) {
			return s.Chat.Get(ctx, c.caller)
		}),
		one(op("PUT", "updateSlack", "Change the Slack settings that are given, and keep the rest"), func(ctx context.Context, c call[none, chat.Change]) (chat.Status, error) {
			return s.Chat.Update(ctx, c.caller, c.body)
		}),
		one(op("DELETE", "disconnectSlack", "Disconnect the Slack workspace"), func(ctx context.Context, c plain) (wire.Deleted, error) {
			teamID, err := s.Chat.Disconnect(ctx, c.caller)
			return wire.Deleted{ID: teamID, Deleted: true}, err
		}),
	}
}
