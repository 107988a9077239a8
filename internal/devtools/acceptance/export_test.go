package acceptance_test

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"strings"
	"testing"

	"assay/internal/app/demo/bookshop"
	"assay/internal/devtools/acceptance/harness"
	"assay/internal/devtools/slow"
	"assay/internal/platform/porttest"
	"assay/internal/platform/problem"
	"assay/internal/transport/api/wire"
)

func exportedFindings(t *testing.T, reply harness.Reply) []wire.FindingDetail {
	t.Helper()
	var file struct{ Findings []wire.FindingDetail }
	porttest.OK(t, json.Unmarshal(reply.Is(200).Body, &file))
	return file.Findings
}

func TestExportsOfARealScan(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	user, site := harness.Start(t).NewUser(), harness.Site(t, bookshop.Options{})
	id := user.Scan(harness.FastScan(site))
	export := func(query string) harness.Reply {
		reply := user.Get("/findings/export?scan_id=" + id + query).Is(200)
		if bytes.Contains(reply.Body, []byte(site.Token)) || !strings.HasPrefix(reply.Header.Get("Content-Disposition"), "attachment") {
			t.Errorf("the export%s holds a secret, or is no attachment", query)
		}
		return reply
	}
	harness.ExpectFlaws(t, exportedFindings(t, export("")), bookshop.Expected())
	if got, want := len(exportedFindings(t, export("&severity=High"))), user.Status(id).FindingsCount.High; got != want {
		t.Errorf("%d high findings, want %d", got, want)
	}

	var sarif struct {
		Runs []struct{ Results []struct{ RuleID string } }
	}
	var tree struct {
		Findings []struct{} `xml:"findings>finding"`
	}
	porttest.OK(t, json.Unmarshal(export("&format=SARIF").Body, &sarif))
	porttest.OK(t, xml.Unmarshal(export("&format=xml").Body, &tree))
	rows := porttest.Must(csv.NewReader(bytes.NewReader(bytes.TrimPrefix(export("&format=csv").Body, []byte("\ufeff")))).ReadAll())
	if want := len(bookshop.Expected()); len(sarif.Runs[0].Results) != want || len(tree.Findings) != want || len(rows) != 1+want {
		t.Errorf("%d results, %d elements and %d rows, for %d findings", len(sarif.Runs[0].Results), len(tree.Findings), len(rows), want)
	}
	user.Get("/findings/export?format=pdf&scan_id="+id).Refused(400, problem.Validation, "format", "sarif")
	user.Get("/findings/export").Refused(400, problem.Validation, "scan_id")
}
