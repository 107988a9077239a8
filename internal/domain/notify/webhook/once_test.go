package webhook_test

import (
	"context"
	"maps"
	"sync"
	"testing"

	"assay/internal/devtools/acceptance/harness"
	"assay/internal/devtools/faulty"
	"assay/internal/domain/notify"
	"assay/internal/domain/notify/webhook"
	"assay/internal/domain/scan"
	"assay/internal/platform/jobs"
	"assay/internal/platform/porttest"
	"assay/internal/platform/table"
)

func TestAWebhookAddedWhileAnEventIsRecordedGetsItOnce(t *testing.T) {
	f, receiver := start(t), harness.NewReceiver(t, nil)
	id := f.cancelled()
	// The webhook is added, and has caught up, between the listener's read and its write.
	interrupt := sync.OnceFunc(func() {
		f.user.AddWebhook(id, receiver.URL)
		f.runJobs()
	})
	worker := f.Operator.Worker()
	maps.Copy(worker.Handlers, f.Operator.Events.Handlers(f.Operator.Webhooks.Listen,
		func(context.Context, scan.Scan, []notify.Event) ([]table.Op, error) {
			interrupt()
			return nil, nil
		}))
	for _, key := range porttest.Must(jobs.Due(t.Context(), worker.Table, worker.Clock())) {
		porttest.OK(t, worker.Run(t.Context(), key))
	}
	// This one finds the event in the log, and the waiting fan-out finds this one.
	second := harness.NewReceiver(t, nil)
	f.user.AddWebhook(id, second.URL)
	if f.runJobs(); len(receiver.Posted()) != 1 || len(second.Posted()) != 1 {
		t.Errorf("the event arrived %d and %d times", len(receiver.Posted()), len(second.Posted()))
	}
}

func TestAFaultInAnyPortCallLosesAndRepeatsNothing(t *testing.T) {
	for _, fault := range []faulty.Fault{faulty.Before, faulty.After} {
		t.Run(fault.String(), func(t *testing.T) {
			f, receiver := start(t), harness.NewReceiver(t, nil)
			for n, hit := 1, true; hit; n++ {
				id := f.cancelled(scan.WebhookRequest{URL: receiver.URL + "/early"})
				f.user.AddWebhook(id, receiver.URL+"/late")
				hit = false
				plan, worker := faulty.Nth(n, fault, &hit), f.Operator.Worker()
				for range 6 { // Three jobs in a row, and room for the one that fails.
					for _, key := range porttest.Must(jobs.Due(t.Context(), worker.Table, worker.Clock())) {
						f.Faults.Use(plan)
						_ = worker.Run(t.Context(), key) // It may be the call that fails.
						f.Faults.Use(nil)
					}
					f.Clock.Advance(jobs.Lease + jobs.Lease/5)
				}
				posted, log := receiver.Posted()[2*(n-1):], f.user.Deliveries("scan_id="+id)
				if len(posted) != 2 || posted[0].URI == posted[1].URI || posted[0].ID != posted[1].ID || len(log) != 2 {
					t.Fatalf("with call %d failing, %d requests arrived, and the log is %+v", n, len(posted), log)
				}
				for _, d := range log {
					if d.Status != webhook.Delivered || len(d.Attempts) != 1 {
						t.Fatalf("with call %d failing: %+v", n, d)
					}
				}
			}
			if f.Faults.Injected() < 30 {
				t.Errorf("only %d calls were failed", f.Faults.Injected())
			}
		})
	}
}
