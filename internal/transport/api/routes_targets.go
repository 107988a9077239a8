package api

import (
	"context"

	"assay/internal/domain/service"
	"assay/internal/domain/target"
	"assay/internal/platform/table"
	"assay/internal/transport/api/wire"
)

func targetRoutes(s service.Service) []route {
	op := func(method, path, id, summary string) Operation {
		return Operation{Method: method, Path: Prefix + "/targets" + path, Group: Scans, ID: id, Summary: summary}
	}
	show := func(record target.Target, err error) (wire.Target, error) { return wire.TargetOf(record), err }

	create := op("POST", "", "createTarget", "Claim a host, and get the token that verifies it")
	create.creates = true

	return []route{
		one(create, func(ctx context.Context, c call[none, target.Request]) (wire.Target, error) {
			return show(s.Targets.Create(ctx, c.caller, c.body))
		}),
		many(op("GET", "", "listTargets", "List targets, newest first"),
			func(ctx context.Context, c plain, window table.Window) (table.List[wire.Target], error) {
				list, err := s.Targets.List(ctx, c.caller, window)
				return table.Convert(list, wire.TargetOf), err
			}),
		one(op("GET", "/{target_id}", "getTarget", "Read a target"), func(ctx context.Context, c plain) (wire.Target, error) {
			return show(s.Targets.Get(ctx, c.caller, c.path("target_id")))
		}),
		one(op("PATCH", "/{target_id}", "updateTarget", "Change a target's environment or ceilings"),
			func(ctx context.Context, c call[none, target.Change]) (wire.Target, error) {
				return show(s.Targets.Update(ctx, c.caller, c.path("target_id"), c.body))
			}),
		one(op("POST", "/{target_id}/verify", "verifyTarget", "Look for a target's token in DNS and in its file"),
			func(ctx context.Context, c plain) (wire.Target, error) {
				return show(s.Targets.Verify(ctx, c.caller, c.path("target_id")))
			}),
		deletion(op("DELETE", "/{target_id}", "deleteTarget", "Delete a target"), "target_id", s.Targets.Delete),
	}
}
