package har_test

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"
	"time"

	"assay/internal/domain/scan"
	"assay/internal/platform/porttest"
	"assay/internal/scanmodel/outcome"
	"assay/internal/transport/api/har"
)

var ended = scan.Scan{ID: "scan_1", Status: scan.Cancelled, Run: scan.Run{Snapshot: "folder", Accounted: true}}

func logOf(t *testing.T, owner scan.Scan, sent outcome.RequestLog) har.Log {
	t.Helper()
	as, content, err := har.File(owner, sent)
	var archive har.Archive
	porttest.OK(t, err)
	porttest.OK(t, json.Unmarshal(content, &archive))
	if as.Filename != "scan_1.har" || len(content) > har.MaxBytes || archive.Log.Version != "1.2" || archive.Log.Entries == nil {
		t.Fatalf("%s has %d bytes: %.300s", as.Filename, len(content), content)
	}
	return archive.Log
}

func TestAnEntryHasEveryMemberThatTheFormatRequires(t *testing.T) {
	log := logOf(t, ended, outcome.RequestLog{Entries: []outcome.SentRequest{{
		At: time.Date(2030, 1, 31, 12, 0, 0, 5e6, time.UTC), Method: "POST", URL: "http://shop.test/a?b=%3C+c&a=%z", Effect: outcome.Create,
		Headers: map[string]string{"Content-Type": "text/plain"}, Body: "\x1b\"", Status: 201, MediaType: "text/html",
		ReplyBytes: 7, Elapsed: 1500 * time.Microsecond,
	}}})
	var got, want any
	porttest.OK(t, json.Unmarshal(log.Entries[0], &got))
	porttest.OK(t,
		json.Unmarshal(
			[]byte(`{"startedDateTime": "2030-01-31T12:00:00.005Z", "time": 1.5, "cache": {},
				"timings": {"send": 0, "wait": 1.5, "receive": 0}, "_effect": "create",
		"request": {"method": "POST", "url": "http://shop.test/a?b=%3C+c&a=%z", "httpVersion": "", "cookies": [],
				"headers": [{"name": "Content-Type", "value": "text/plain"}],
			"queryString": [{"name": "b", "value": "< c"}, {"name": "a", "value": "%z"}],
				"postData": {"mimeType": "text/plain", "text": "\u001b\""}, "headersSize": -1, "bodySize": -1},
		"response": {"status": 201, "statusText": "Created", "httpVersion": "", "cookies": [], "headers": [],
				"content": {"size": 7, "mimeType": "text/html"},
			"redirectURL": "", "headersSize": -1, "bodySize": -1}}`), &want))
	if !reflect.DeepEqual(got, want) {
		t.Errorf("the entry is %s", log.Entries[0])
	}
}

func TestReadsGiveWayToFitTheFileAndAreCounted(t *testing.T) {
	const reads = 3000
	sent := outcome.RequestLog{OmittedReads: 5, OmittedWrites: 2}
	for range reads {
		sent.Entries = append(sent.Entries,
			outcome.SentRequest{Method: "GET", URL: "http://shop.test/?" + strings.Repeat("%00&", 80), Effect: outcome.Read})
	}
	sent.Entries = append(sent.Entries, outcome.SentRequest{Method: "DELETE", URL: "http://shop.test/1", Effect: outcome.Own})
	log := logOf(t, ended, sent)
	kept := len(log.Entries) - 1
	if kept == 0 || kept == reads || log.OmittedReads != reads-kept+5 || log.OmittedWrites != 2 ||
		!strings.Contains(string(log.Entries[kept]), "DELETE") {
		t.Errorf("%d reads are kept: %s", kept, log.Comment)
	}
	if !strings.Contains(log.Comment, "and 2 others") || !strings.Contains(log.Comment, "at most 4 MB") {
		t.Errorf("the comment is %q", log.Comment)
	}
}

func TestAnAbsentLogDoesNotReadAsNothingSent(t *testing.T) {
	earlier := ended
	earlier.Run.Accounted = false
	if comment := logOf(t, earlier, outcome.RequestLog{}).Comment; !strings.Contains(comment, "kept no log") {
		t.Errorf("the comment is %q", comment)
	}
}
