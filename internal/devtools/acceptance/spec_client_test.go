package acceptance_test

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"
	"time"

	"assay/internal/app/demo/bookshop"
	"assay/internal/devtools/acceptance/harness"
	"assay/internal/devtools/slow"
	"assay/internal/platform/porttest"
)

// The client in this file knows only the published interface: none of the
// service's types, and none of the fields or routes that Assay adds.

type publishedClient struct {
	t         *testing.T
	http      *http.Client
	base, key string
}

type publishedReply[Data any] struct {
	Success bool
	Data    Data
	Error   struct {
		Code, Message string
		Details       struct{ Target, Reason string }
	}
	Pagination struct {
		Page, Limit, Total int
		TotalPages         int `json:"total_pages"`
	}
	Meta struct {
		RequestID string `json:"request_id"`
	}
}

type publishedScan struct {
	ID, Target, Mode, Type, Name, Status string
	Progress                             int
	CurrentPhase                         string `json:"current_phase"`
	Phases                               map[string]struct {
		Status               string
		EndpointsDiscovered  int      `json:"endpoints_discovered"`
		TechnologiesDetected []string `json:"technologies_detected"`
		TestsCompleted       int      `json:"tests_completed"`
		TestsTotal           int      `json:"tests_total"`
	}
	FindingsCount       map[string]int `json:"findings_count"`
	ParentScanID        string         `json:"parent_scan_id"`
	EstimatedDuration   string         `json:"estimated_duration"`
	EstimatedCompletion *time.Time     `json:"estimated_completion"`
	CreatedAt           time.Time      `json:"created_at"`
	StartedAt           *time.Time     `json:"started_at"`
	CompletedAt         *time.Time     `json:"completed_at"`
	CancelledAt         *time.Time     `json:"cancelled_at"`
}

type publishedFinding struct {
	ID, Title, Severity, Status, Category, Subcategory, Description, Impact string

	ScanID     string  `json:"scan_id"`
	CVSSScore  float64 `json:"cvss_score"`
	CVSSVector string  `json:"cvss_vector"`
	CWEID      string  `json:"cwe_id"`
	Endpoint   struct {
		Method, Path, Parameter string
		FullURL                 string `json:"full_url"`
	}
	Proof struct {
		Request struct {
			Method, URL, Body string
			Headers           map[string]string
		}
		Response struct {
			Status         int
			Body, Evidence string
		}
		CurlCommand string `json:"curl_command"`
	} `json:"proof_of_concept"`
	Remediation struct {
		Summary     string
		CodeExample struct{ Language, Vulnerable, Secure string } `json:"code_example"`
		References  []string
	}
	Compliance map[string][]string
	FirstSeen  time.Time `json:"first_seen"`
	CreatedAt  time.Time `json:"created_at"`
	UpdatedAt  time.Time `json:"updated_at"`
}

func ask[Data any](c publishedClient, method, path, body string) (reply publishedReply[Data]) {
	c.t.Helper()
	request := porttest.Must(http.NewRequest(method, c.base+path, strings.NewReader(body)))
	request.Header = http.Header{"Authorization": {"Bearer " + c.key}, "Content-Type": {"application/json"}, "Accept": {"application/json"}}
	response, err := c.http.Do(request)
	porttest.OK(c.t, err)
	porttest.OK(c.t, json.NewDecoder(response.Body).Decode(&reply))
	porttest.OK(c.t, response.Body.Close())
	if reply.Success != (response.StatusCode < 300) || reply.Meta.RequestID == "" {
		c.t.Fatalf("%s %s answered %d with %+v", method, path, response.StatusCode, reply)
	}
	return reply
}

func TestAClientOfThePublishedInterface(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	user, site := harness.Start(t).NewUser(), harness.Site(t, bookshop.Options{})
	c := publishedClient{t, user.HTTP, user.URL, user.Key}

	created := ask[publishedScan](c, "POST", "/scans", `{"target": "`+site.URL+`", "name": "Nightly", "instructions": "A bookshop.",
		"authentication": {"type": "bearer", "token": "`+site.Token+`"},
		"scope": {"include": ["/members*", "/search*", "/catalogue*"], "exclude": ["/billing*"]}}`).Data
	if created.Status != "queued" || created.Progress != 0 || created.Mode != "standard" || created.Type != "web" ||
		created.Name != "Nightly" ||
		created.Target != site.URL || created.StartedAt != nil || created.CompletedAt != nil || created.EstimatedDuration == "" {
		t.Fatalf("created %+v", created)
	}

	var scan publishedScan
	harness.Eventually(t, "the scan ends", func() bool {
		scan = ask[publishedScan](c, "GET", "/scans/"+created.ID, "").Data
		if scan.Status == "running" &&
			(scan.Phases[scan.CurrentPhase].Status != "running" || scan.EstimatedCompletion == nil || scan.StartedAt == nil) {
			t.Fatalf("while running: %+v", scan)
		}
		return scan.Status != "queued" && scan.Status != "running"
	})
	discovery := scan.Phases["vulnerability_discovery"]
	if scan.Status != "completed" || scan.Progress != 100 || scan.CompletedAt == nil ||
		scan.Phases["exploit_validation"].Status != "completed" ||
		scan.Phases["reconnaissance"].EndpointsDiscovered == 0 || discovery.TestsTotal == 0 || discovery.TestsCompleted != discovery.TestsTotal {
		t.Fatalf("at the end: %+v", scan)
	}
	if counts := ask[publishedScan](c, "GET", "/scans/"+scan.ID+"/status", "").Data.FindingsCount; len(counts) != 4 ||
		counts["critical"] == 0 {
		t.Fatalf("findings_count = %v", counts)
	}

	critical := ask[[]publishedFinding](c, "GET", "/findings?severity=critical&status=open&category=injection&limit=1&scan_id="+scan.ID, "")
	if want := scan.FindingsCount["critical"]; len(critical.Data) != 1 || critical.Pagination.Total != want ||
		critical.Pagination.TotalPages != want {
		t.Fatalf("critical findings: %+v", critical)
	}
	f := ask[publishedFinding](c, "GET", "/findings/"+critical.Data[0].ID, "").Data
	if f.ScanID != scan.ID || f.CVSSScore < 9 || f.CWEID != "CWE-89" || f.Endpoint.Parameter == "" ||
		!strings.HasPrefix(f.Endpoint.FullURL, site.URL) ||
		f.Proof.Request.Headers["Authorization"] != "Bearer [REDACTED]" || f.Proof.Response.Evidence == "" ||
		f.Remediation.CodeExample.Secure == "" ||
		len(f.Compliance["pci_dss"]) == 0 || len(f.Compliance["owasp_top_10"]) == 0 || len(f.Compliance["cis"]) == 0 || f.FirstSeen.IsZero() {
		t.Fatalf("finding: %+v", f)
	}

	type updated struct {
		ID, Status, Notes string
		UpdatedBy         string    `json:"updated_by"`
		UpdatedAt         time.Time `json:"updated_at"`
	}
	if u := ask[updated](c, "PATCH", "/findings/"+f.ID, `{"status": "accepted", "notes": "Internal."}`).Data; u.ID != f.ID ||
		u.Status != "accepted" || u.Notes != "Internal." || u.UpdatedBy == "" || u.UpdatedAt.IsZero() {
		t.Fatalf("update: %+v", u)
	}
	type bulk struct {
		Count    int `json:"updated_count"`
		Findings []updated
	}
	if b := ask[bulk](c, "PATCH", "/findings/bulk", `{"finding_ids": ["`+f.ID+`"], "status": "fixed", "notes": ""}`).Data; b.Count != 1 ||
		b.Findings[0].Status != "fixed" {
		t.Fatalf("bulk: %+v", b)
	}
	type stats struct {
		Total      int
		BySeverity map[string]int `json:"by_severity"`
		ByStatus   map[string]int `json:"by_status"`
		ByCategory map[string]int `json:"by_category"`
		Trends     struct {
			New   int    `json:"new_this_week"`
			Fixed int    `json:"fixed_this_week"`
			Mean  string `json:"mean_time_to_fix"`
		}
	}
	s := ask[stats](c, "GET", "/findings/stats?date_from=2020-01-01T00:00:00Z&scan_id="+scan.ID, "").Data
	if len(s.BySeverity) != 5 || len(s.ByStatus) != 4 || s.ByCategory["injection"] == 0 || s.Trends.New != s.Total ||
		s.Trends.Fixed != 1 || !strings.HasSuffix(s.Trends.Mean, " minutes") {
		t.Fatalf("stats: %+v", s)
	}
	type compared struct {
		A          string `json:"scan_a"`
		Comparison struct {
			New       []updated `json:"new_findings"`
			Fixed     []updated `json:"fixed_findings"`
			Unchanged int       `json:"unchanged_findings"`
			Summary   map[string]int
		}
	}
	if same := ask[compared](c, "GET", "/scans/"+scan.ID+"/compare/"+scan.ID, "").Data; same.A != scan.ID ||
		same.Comparison.Unchanged != s.Total ||
		same.Comparison.New == nil || same.Comparison.Fixed == nil || same.Comparison.Summary["scan_b_total"] != s.Total {
		t.Fatalf("compare: %+v", same)
	}

	again := ask[publishedScan](c, "POST", "/scans/"+scan.ID+"/rescan", `{"mode": "deep"}`).Data
	if again.ParentScanID != scan.ID || again.Mode != "deep" || again.Status != "queued" || again.Target != scan.Target {
		t.Fatalf("rescan: %+v", again)
	}
	if cancelled := ask[publishedScan](c, "POST", "/scans/"+again.ID+"/cancel", "").Data; cancelled.Status != "cancelled" ||
		cancelled.CancelledAt == nil {
		t.Fatalf("cancel: %+v", cancelled)
	}
	if list := ask[[]publishedScan](c, "GET", "/scans?status=completed&target=127.0", ""); len(list.Data) != 1 ||
		list.Data[0].ID != scan.ID || list.Pagination.Limit != 20 {
		t.Fatalf("list: %+v", list)
	}
	if refused := ask[struct{}](c, "POST", "/scans", `{"target": "ftp://127.0.0.1"}`).Error; refused.Code != "INVALID_TARGET" ||
		refused.Details.Target == "" || refused.Details.Reason == "" {
		t.Fatalf("a bad target: %+v", refused)
	}
}
