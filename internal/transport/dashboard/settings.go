package dashboard

func settingsRoutes() []route {
	return []route{
		{pattern: "GET /settings", serve: func(*call) (reply, error) { return redirect(keysPath), nil }},

		{pattern: "GET /settings/keys", serve: listKeys},
		{pattern: "POST /settings/keys", serve: orAgain(createKey, listKeys)},
		{pattern: "POST /settings/keys/{id}/revoke", serve: orAgain(revokeKey, listKeys)},

		{pattern: "GET /settings/grants", serve: listGrants},
		{pattern: "POST /settings/grants/{id}/adopt", serve: orAgain(adoptGrant, listGrants)},
		{pattern: "POST /settings/grants/{id}/delete", serve: orAgain(deleteGrant, listGrants)},

		{pattern: "GET /settings/targets", serve: listTargets},
		{pattern: "POST /settings/targets", serve: orAgain(createTarget, listTargets)},
		{pattern: "GET /settings/targets/{id}", serve: showTarget},
		{pattern: "POST /settings/targets/{id}/verify", serve: orAgain(verifyTarget, showTarget)},
		{pattern: "POST /settings/targets/{id}/environment", serve: orAgain(setTargetEnvironment, showTarget)},
		{pattern: "POST /settings/targets/{id}/ceilings", serve: orAgain(setTargetCeilings, showTarget)},
		{pattern: "POST /settings/targets/{id}/delete", serve: orAgain(deleteTarget, showTarget)},

		{pattern: "GET /settings/branding", serve: showBranding},
		{pattern: "POST /settings/branding", serve: orAgain(setBranding, showBranding)},
		{pattern: "POST /settings/branding/delete", serve: orAgain(deleteBranding, showBranding)},

		{pattern: "GET /settings/due-dates", serve: showDueDates},
		{pattern: "POST /settings/due-dates", serve: orAgain(setDueDates, showDueDates)},

		{pattern: "GET " + retentionPath, serve: showRetention},
		{pattern: "POST " + retentionPath, serve: orAgain(setRetention, showRetention)},

		{pattern: "GET /settings/plan", serve: showPlan},
		{pattern: "GET /settings/audit", serve: listAudit},
	}
}
