package api

import (
	"assay/internal/domain/service"
	"assay/internal/transport/api/wire"
)

func targetRoutes(s service.Service) []route {
	at := section{Scans, "/targets"}

	return []route{
		byBody(at.creation("", "createTarget", "Claim a host, and get the token that verifies it"), s.Targets.Create, wire.TargetOf),
		listAll(at.op("GET", "", "listTargets", "List targets, newest first"), s.Targets.List, wire.TargetOf),
		byID(at.op("GET", "/{target_id}", "getTarget", "Read a target"), s.Targets.Get, wire.TargetOf),
		byIDAndBody(at.op("PATCH", "/{target_id}", "updateTarget", "Change a target's environment or ceilings"),
			s.Targets.Update, wire.TargetOf),
		byID(at.op("POST", "/{target_id}/verify", "verifyTarget", "Look for a target's token in DNS and in its file"),
			s.Targets.Verify, wire.TargetOf),
		deletion(at.op("DELETE", "/{target_id}", "deleteTarget", "Delete a target"), s.Targets.Delete),
	}
}
