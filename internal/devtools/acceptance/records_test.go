package acceptance_test

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"assay/internal/devtools/acceptance/harness"
	"assay/internal/domain/account"
	"assay/internal/domain/application"
	"assay/internal/domain/notify/ticket/trackertest"
	"assay/internal/domain/notify/webhook"
	"assay/internal/domain/recurrence"
	"assay/internal/domain/report"
	"assay/internal/domain/report/schedule"
	"assay/internal/domain/scan"
	"assay/internal/domain/target"
	"assay/internal/platform/ids"
	"assay/internal/transport/api/wire"
)

// furnished is an account with one record of every kind.
type furnished struct {
	harness.User
	// ids has each under the name that the API's paths give it.
	ids map[string]string
	// mark is a word in the texts of its records, and in no other account's.
	mark string

	site     string
	receiver *harness.Receiver
	tracker  *trackertest.Server
	// shownOnce are the secrets that creating the records gave, by what they are.
	shownOnce map[string]string
}

// furnish runs a scan that has findings, and makes all that can hang on it.
func furnish(service harness.Service, user harness.User, request scan.Request) furnished {
	f := furnished{User: user, mark: ids.Secret()[:12], site: request.Target, receiver: harness.NewReceiver(user.T, nil),
		tracker: trackertest.GitHub(user.T)}
	// Accounts that name the same application have the same fingerprints, and must still share nothing.
	request.Name, request.Application = request.Name+" "+f.mark, "shop"
	scanID := f.Scan(request)
	findingID := harness.Data[[]wire.Finding](f.Get("/findings?scan_id=" + scanID))[0].ID
	f.Triage(findingID, "", f.mark)
	reportID := f.Report(report.Request{ScanID: scanID, Format: report.JSON, Options: report.RequestOptions{CompanyName: f.mark}}).ID
	f.Do("POST /reports/branding", report.Branding{CompanyName: f.mark}).Is(200)
	hook := f.AddWebhook(scanID, f.receiver.URL+"/"+f.mark)
	key := harness.Data[wire.Key](f.Do("POST /keys", account.KeyRequest{Name: f.mark, ReadOnly: true}))
	link := harness.Data[wire.ShareLink](f.Do("POST /reports/"+reportID+"/share", `{"password_protected": true}`))
	invited := harness.Data[wire.User](f.Do("POST /users", `{"email": "`+f.mark+`@example.test"}`))
	f.ids = map[string]string{
		"scan_id": scanID, "other_scan_id": scanID, "finding_id": findingID, "report_id": reportID, "share_id": link.ID,
		"part_id": harness.Data[scan.UploadedPart](f.Do("POST /scans/baseline-parts", `{"findings": [{"route": "/`+f.mark+`"}]}`)).ID,
		"key_id":  key.ID, "grant_id": key.ID, "user_id": invited.ID,
		"webhook_id": hook.ID, "delivery_id": f.AwaitDelivery(hook.ID, webhook.Delivered).ID,
		"tracker_id":     harness.Data[wire.Tracker](f.Do("POST /integrations/trackers", f.tracker.Request())).ID,
		"target_id":      harness.Data[wire.Target](f.Do("POST /targets", target.Request{Host: f.mark + ".test"})).ID,
		"application_id": harness.Data[wire.Application](f.Do("POST /applications", application.Request{ScanID: scanID})).ID,
		"schedule_id": harness.Data[wire.Schedule](f.Do("POST /reports/schedules", schedule.Request{
			ScanID: scanID, Timing: recurrence.TimingRequest{Frequency: recurrence.Monthly}, Rescan: true, Paused: true,
		})).ID,
	}
	f.ids["rule_id"] = service.SeedRules(user, scanID, f.mark)
	f.Do("POST /findings/"+findingID+"/ticket", nil).Is(201)
	f.shownOnce = map[string]string{
		"read-only key": key.APIKey, "chosen webhook secret": hook.Secret, "share password": link.Password,
		"share link": link.ShareURL[strings.LastIndex(link.ShareURL, "/")+1:],
	}
	return f
}

var placeholder = regexp.MustCompile(`\{[a-z_]+\}`)

// fill puts ids in the place of names such as {scan_id}. Those that foreign names are other's.
func (f furnished) fill(template string, other furnished, foreign ...string) string {
	return placeholder.ReplaceAllStringFunc(template, func(name string) string {
		from := f
		if slices.Contains(foreign, name) {
			from = other
		}
		id, known := from.ids[strings.Trim(name, "{}")]
		if !known {
			f.T.Fatalf("this test has no record for %s in %s", name, template)
		}
		return id
	})
}

// mixtures gives the sets of a template's ids to take from another account: each alone, beside one's own, and all.
func mixtures(template string) (sets [][]string) {
	names := placeholder.FindAllString(template, -1)
	if sets = slices.Collect(slices.Chunk(names, 1)); len(names) > 1 {
		sets = append(sets, names)
	}
	return sets
}

// notShown fails the test if the reply to another account's request has anything of this one that the request did not.
func (f furnished) notShown(request, reply string) {
	f.T.Helper()
	for _, private := range append(slices.Collect(maps.Values(f.ids)), f.AccountID, f.mark, f.site+`"`, f.site+"/") {
		if strings.Contains(reply, private) && !strings.Contains(request, private) {
			f.T.Errorf("%s shows %s, which is another account's", request, private)
		}
	}
}
