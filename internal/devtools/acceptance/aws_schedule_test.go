//go:build awsrig

package acceptance_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"assay/internal/devtools/acceptance/harness"
	"assay/internal/devtools/awsrig"
	"assay/internal/domain/account"
	"assay/internal/domain/report/schedule"
	"assay/internal/platform"
	"assay/internal/platform/aws"
	"assay/internal/platform/mail/mailtest"
	"assay/internal/platform/porttest"
	"assay/internal/transport/api/wire"
)

func TestTheTickTurnsAScheduleIntoAMailedReport(t *testing.T) {
	t.Parallel()
	service := harness.Start(t)
	user := service.NewUser()
	store := porttest.Must(rig.StartSeaweed(t.TempDir(), "ReportsFunction"))
	defer store.Close()

	source, to := user.Start(harness.NewLeakySite(t, harness.Leaks{}).Scan("")).ID, user.AccountID+"@acme.test"
	user.Cancel(source)
	due := time.Now().UTC().Add(-time.Hour).Truncate(time.Minute)
	id := harness.Data[wire.Schedule](user.Do("POST /reports/schedules", fmt.Sprintf(
		`{"scan_id": %q, "rescan": true, "paused": true, "schedule": {"frequency": "daily", "time": %q}, "delivery": {"email": [%q]}}`,
		source, due.Format("15:04"), to))).ID

	// The schedule is resumed as if before its time, and the stream is kept from seeing that the job is due.
	var dispatched atomic.Bool
	rig.Interfere(fmt.Sprint(due.UnixMilli(), "#"), func(call *awsrig.Invocation) {
		if call.Function == "StreamFunction" {
			call.Event = []byte(`{"Records": []}`)
		} else {
			dispatched.Store(true)
		}
	})
	earlier := service.Operator.Schedules
	earlier.Clock = func() time.Time { return due.Add(-time.Minute) }
	porttest.Must(earlier.Update(t.Context(), account.Operator(user.AccountID), id, schedule.Change{Paused: new(false)}))

	mailed := func(count int) mailtest.Received {
		harness.Eventually(t, "the mail is sent", func() bool { return len(rig.MailTo(to)) >= count })
		return porttest.Must(mailtest.Read(rig.MailTo(to)[count-1].Raw))
	}
	mail := mailed(1)
	if !dispatched.Load() || mail.Attachment == nil || !bytes.HasPrefix(mail.Attachment.Content, []byte("%PDF")) {
		t.Fatalf("the mail has no report: %s", mail.Text)
	}
	reportID := harness.Data[wire.Schedule](user.Get("/reports/schedules/" + id)).LastRun.ReportID
	link := harness.Data[wire.ReportDetail](user.Get("/reports/" + reportID)).PresignedURL
	if status, file := fetchFrom(t, strings.TrimPrefix(rig.Endpoint, "http://"), link); status != 200 ||
		file != string(mail.Attachment.Content) {
		t.Errorf("the presigned link answered %d with %d bytes", status, len(file))
	}
	bucket, name, _ := strings.Cut(porttest.Must(url.Parse(link)).Path[1:], "/")
	expectTheLinkToExpire(t, store, bucket, name, link)

	shared := harness.Data[wire.ShareLink](user.Do("POST /reports/"+reportID+"/share", `{"allowed_domains": ["acme.test"]}`))
	page, err := http.PostForm(shared.ShareURL, url.Values{"email": {to}})
	porttest.OK(t, err)
	if porttest.OK(t, page.Body.Close()); page.StatusCode != http.StatusOK || !strings.Contains(mailed(2).Text, "code") {
		t.Errorf("the share page answered %d", page.StatusCode)
	}

	user.Do("DELETE /reports/"+reportID, nil).Is(200) // the jobs that follow must have their rights too
	user.Do("DELETE /reports/schedules/"+id, nil).Is(200)
	harness.Eventually(t, "the file is gone", func() bool {
		_, err := service.Operator.Blobs.Get(t.Context(), name)
		return errors.Is(err, platform.ErrNoBlob)
	})
}

// fetchFrom sends a link to a server of the test's choice, under the host name that was signed.
func fetchFrom(t *testing.T, server, link string) (status int, body string) {
	request := porttest.Must(http.NewRequestWithContext(t.Context(), http.MethodGet, link, nil))
	request.URL.Host = server
	response, err := http.DefaultClient.Do(request)
	porttest.OK(t, err)
	defer func() { porttest.OK(t, response.Body.Close()) }()
	return response.StatusCode, string(porttest.Must(io.ReadAll(response.Body)))
}

// expectTheLinkToExpire has SeaweedFS judge the function's link, and older ones from the same adapter.
func expectTheLinkToExpire(t *testing.T, store *awsrig.Seaweed, bucket, name, link string) {
	config := sdk.Config{
		Region: "us-east-1", BaseEndpoint: new("http://" + store.Address),
		Credentials: sdk.CredentialsProviderFunc(func(context.Context) (sdk.Credentials, error) {
			return sdk.Credentials{AccessKeyID: "ReportsFunction", SecretAccessKey: "emulated"}, nil
		}),
	}
	blobs, buckets := aws.Session{Config: config}.Blobs(bucket), s3.NewFromConfig(config, func(o *s3.Options) { o.UsePathStyle = true })
	harness.Eventually(t, "SeaweedFS has the file", func() bool {
		_, _ = buckets.CreateBucket(t.Context(), &s3.CreateBucketInput{Bucket: &bucket}) // which may exist by now
		return blobs.Put(t.Context(), name, []byte("the file")) == nil
	})
	signedAgo := func(age time.Duration) (signed string) {
		then := time.Now().Add(-age)
		synctest.Test(t, func(t *testing.T) { // whose clock begins in 2000, and sleeps in no time
			time.Sleep(time.Until(then))
			as := platform.Download{ContentType: "application/pdf", Filename: "report.pdf"}
			signed = porttest.Must(blobs.Link(t.Context(), name, as, platform.LinkLifetime))
		})
		return signed
	}
	for _, tc := range []struct {
		link   string
		status int
		body   string
	}{
		{link, 200, "the file"},
		{strings.Replace(link, "X-Amz-Expires=300", "X-Amz-Expires=3000", 1), 403, "SignatureDoesNotMatch"},
		{signedAgo(platform.LinkLifetime / 2), 200, "the file"},
		{signedAgo(platform.LinkLifetime + time.Second), 403, "expired"},
	} {
		if status, body := fetchFrom(t, store.Address, tc.link); status != tc.status || !strings.Contains(body, tc.body) {
			t.Errorf("%s answered %d, want %d: %s", tc.link, status, tc.status, body)
		}
	}
}
