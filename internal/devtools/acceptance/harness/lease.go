package harness

import (
	"assay/internal/domain/scan"
	"assay/internal/platform/porttest"
	"assay/internal/platform/table"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
)

// Lease starts a scan in a home that runs no jobs, and gives the test the part of its first step.
func (l *Local) Lease(user User, request scan.Request) scan.Lease {
	ctx, rows := l.T.Context(), l.Operator.Table
	row := porttest.Must(table.Load[scan.Scan](ctx, rows, table.Key{Partition: user.AccountID + "#" + user.Start(request).ID, Sort: "scan"}))
	row.Value.Status, row.Value.Phase, row.Value.Run.Attempt = scan.Running, spec.Reconnaissance, 1
	porttest.OK(l.T, rows.Write(ctx, row.Save()))
	return porttest.Must(l.Operator.Scans.Claim(ctx, row.Value.Execution(), spec.Reconnaissance))
}

// Advised is a finding on origin that carries a model's advice.
func Advised(origin string, advice outcome.ModelAdvice) outcome.Finding {
	return outcome.Finding{
		Check: "sql-injection", Title: "SQL injection", Origin: origin, URL: origin + "/search", Method: "GET", Path: "/search", Route: "/search",
		CVSSVector: "CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H", CWE: "CWE-89", Confidence: outcome.Proven, ModelAdvice: &advice,
	}
}
