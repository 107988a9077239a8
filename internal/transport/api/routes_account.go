package api

import (
	"context"
	"net/http"

	"assay/internal/domain/account"
	"assay/internal/domain/service"
	"assay/internal/platform"
	"assay/internal/platform/table"
	"assay/internal/scanmodel/catalog"
	"assay/internal/transport/api/wire"
)

func accountRoutes(s service.Service) []route {
	at := section{Account, ""}

	return []route{
		one(at.op("GET", "/account", "getAccount", "Read the account and its limits"),
			func(ctx context.Context, c plain) (wire.Account, error) {
				record, err := s.Accounts.Get(ctx, c.caller)
				if err != nil {
					return wire.Account{}, err
				}
				tokens, err := s.Accounts.TokenUse(ctx, record)
				return wire.AccountOf(record, tokens), err
			}),
		one(at.creation("/keys", "createKey", "Make an API key"),
			func(ctx context.Context, c call[none, account.KeyRequest]) (wire.Key, error) {
				issued, err := s.Accounts.CreateKey(ctx, c.caller, c.body)
				shown := wire.KeyOf(issued.Key)
				shown.APIKey = issued.Secret
				return shown, err
			}),
		listAll(at.op("GET", "/keys", "listKeys", "List API keys, newest first"), s.Accounts.Keys, wire.KeyOf),
		deletion(at.op("DELETE", "/keys/{key_id}", "revokeKey", "Revoke an API key"), s.Accounts.RevokeKey),
		listByFilter(at.op("GET", "/grants", "listGrants", "List all that gives access or sends data out, first what waits for an owner"),
			s.Grants.List, wire.GrantOf),
		byID(at.op("POST", "/grants/{grant_id}/adopt", "adoptGrant", "Become a grant's maker, so that it works while you remain"),
			s.Grants.Adopt, wire.GrantOf),
		deletion(at.op("DELETE", "/grants/{grant_id}", "deleteGrant", "Delete a grant of any kind"), s.Grants.Delete),
		listAll(at.op("GET", "/audit", "listAudit", "List who did what, newest first"), s.Accounts.Audit, asIs),
	}
}

func metaRoutes(s service.Service) []route {
	return []route{
		many(section{Account, ""}.op("GET", "/checks", "listChecks", "List the checks that a scan can choose, each with its class and family"),
			func(_ context.Context, _ plain, window table.Window) (table.List[catalog.Entry], error) {
				return table.Slice(catalog.All(), window), nil
			}, asIs),
		one(Operation{Method: "GET", Path: "/healthz", Group: Account, ID: "getHealth",
			Summary: "Check that the service answers, and can write to its store", access: anyone},
			func(ctx context.Context, _ plain) (wire.Health, error) {
				return wire.Health{Status: "ok", Version: platform.Version}, s.Health.Check(ctx)
			}),
		{
			Operation: Operation{Method: "GET", Path: Prefix + "/openapi.json", Group: Account, ID: "getOpenAPI",
				Summary: "Read this document", access: keyIfGiven},
			files: []string{"application/json"},
			serve: func(x *exchange) error { return x.sendJSON(http.StatusOK, Document()) },
		},
	}
}
