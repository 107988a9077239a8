package api

import (
	"context"
	"net/http"

	"assay/internal/domain/account"
	"assay/internal/domain/service"
	"assay/internal/platform"
	"assay/internal/platform/table"
	"assay/internal/transport/api/wire"
)

func accountRoutes(s service.Service) []route {
	op := func(method, path, id, summary string) Operation {
		return Operation{Method: method, Path: Prefix + path, Group: Account, ID: id, Summary: summary}
	}
	createKey := op("POST", "/keys", "createKey", "Make an API key")
	createKey.creates = true

	return []route{
		one(op("GET", "/account", "getAccount", "Read the account and its limits"), func(ctx context.Context, c plain) (wire.Account, error) {
			record, err := s.Accounts.Get(ctx, c.caller)
			if err != nil {
				return wire.Account{}, err
			}
			tokens, err := s.Accounts.TokenUse(ctx, record)
			return wire.AccountUsing(record, tokens), err
		}),
		one(createKey, func(ctx context.Context, c call[none, account.KeyRequest]) (wire.Key, error) {
			issued, err := s.Accounts.CreateKey(ctx, c.caller, c.body)
			shown := wire.KeyOf(issued.Key)
			shown.APIKey = issued.Secret
			return shown, err
		}),
		many(op("GET", "/keys", "listKeys", "List API keys, newest first"),
			func(ctx context.Context, c plain, window table.Window) (table.List[wire.Key], error) {
				list, err := s.Accounts.Keys(ctx, c.caller, window)
				return table.Convert(list, wire.KeyOf), err
			}),
		deletion(op("DELETE", "/keys/{key_id}", "revokeKey", "Revoke an API key"), "key_id", s.Accounts.RevokeKey),
		many(op("GET", "/audit", "listAudit", "List who did what, newest first"),
			func(ctx context.Context, c plain, window table.Window) (table.List[account.AuditEntry], error) {
				return s.Accounts.Audit(ctx, c.caller, window)
			}),
	}
}

func metaRoutes() []route {
	return []route{
		one(Operation{Method: "GET", Path: "/healthz", Group: Account, ID: "getHealth", Summary: "Check that the service answers", access: anyone},
			func(context.Context, plain) (wire.Health, error) {
				return wire.Health{Status: "ok", Version: platform.Version}, nil
			}),
		{
			Operation: Operation{Method: "GET", Path: Prefix + "/openapi.json", Group: Account, ID: "getOpenAPI", Summary: "Read this document", access: keyIfGiven},
			files:     []string{"application/json"},
			serve:     func(x *exchange) error { return x.sendJSON(http.StatusOK, Document()) },
		},
	}
}
