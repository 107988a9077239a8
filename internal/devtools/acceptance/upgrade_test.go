package acceptance_test

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"os"
	"strings"
	"testing"
	"time"

	"assay/internal/app/local"
	"assay/internal/devtools/acceptance/harness"
	"assay/internal/devtools/slow"
	"assay/internal/domain/finding"
	"assay/internal/platform/lists"
	"assay/internal/platform/porttest"
	"assay/internal/platform/table"
	"assay/internal/transport/api/wire"
)

// copyFirstRelease gives a user the rows and the evidence of the findings that 0.1.0 stored, as they are but for the account's id.
func copyFirstRelease(t *testing.T, to harness.Service, user harness.User) (flaws int) {
	const record = "../release/testdata/0.1.0/"
	var notes struct {
		AccountID string
		WrittenAt time.Time
		Findings  int
	}
	porttest.OK(t, json.Unmarshal(porttest.Must(os.ReadFile(record+"data.json")), &notes))
	archive, dir := porttest.Must(zip.OpenReader(record+"data.zip")), t.TempDir()
	porttest.OK(t, os.CopyFS(dir, archive))
	porttest.OK(t, archive.Close())
	from := harness.OpenLocal(t, func(c *local.Config) { c.Dir, c.Clock = dir, func() time.Time { return notes.WrittenAt } }).Operator

	ctx, rename := t.Context(), strings.NewReplacer(notes.AccountID, user.AccountID).Replace
	copyRows := func(partition string) []table.Row {
		rows := porttest.Must(lists.Collect(table.Rows(ctx, from.Table, table.Query{Partition: notes.AccountID + partition})))
		for _, row := range rows {
			row.Partition, row.Data = rename(row.Partition), bytes.ReplaceAll(row.Data, []byte(notes.AccountID), []byte(user.AccountID))
			op := table.Op{Action: table.Put, Row: row}
			if row.Version == "" {
				op = table.Increment(row.Key, row.Count)
			}
			porttest.OK(t, to.Operator.Table.Write(ctx, op))
		}
		return rows
	}
	for _, partition := range []string{"#fingerprints", "#standings", "#stats"} {
		copyRows(partition)
	}
	for _, listed := range copyRows("#scans") {
		copyRows("#" + listed.Sort)
		for _, row := range copyRows("#" + listed.Sort + "#findings") {
			blob := porttest.Must(table.Decode[finding.Sighting](row)).Value.Blob
			porttest.OK(t, to.Operator.Blobs.Put(ctx, rename(blob), porttest.Must(from.Blobs.Get(ctx, blob))))
		}
	}
	return notes.Findings
}

func TestFlawsThatTheFirstReleaseStoredAreCurrentInThisHome(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	service := harness.Start(t)
	user := service.NewUser()
	flaws := copyFirstRelease(t, service, user)
	open, overview := harness.Data[[]wire.Finding](user.Get("/findings/current")), harness.Data[wire.Overview](user.Get("/findings/overview"))
	if len(open) != flaws-1 || overview.Open != flaws-1 || user.Finding(open[0].ID).ProofOfConcept.CurlCommand == "" {
		t.Fatalf("of %d flaws, one of them accepted, the list has %+v, and the overview %+v", flaws, open, overview)
	}
	user.Triage(open[0].ID, finding.Fixed, "")
	expectStatuses(t, user.Stats(), flaws-2, 1, 1, 0)
}
