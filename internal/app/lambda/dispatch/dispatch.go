// Package dispatch holds the functions that move jobs. They
// only hand each due job to the worker function, so a slow or poisoned job holds up no other.
package dispatch

import (
	"context"
	"time"

	"github.com/aws/aws-lambda-go/events"
	"golang.org/x/sync/errgroup"

	"assay/internal/app/lambda"
	"assay/internal/platform/aws/invoke"
	"assay/internal/platform/jobs"
	"assay/internal/platform/table"
)

// Result says how many jobs an invocation handed on.
type Result struct {
	Jobs int `json:"jobs"`
}

// Stream builds the function that dispatches jobs as they are written.
func Stream(h lambda.Deployment) func(context.Context, events.DynamoDBEvent) (Result, error) {
	send := sender(h)
	return func(ctx context.Context, event events.DynamoDBEvent) (Result, error) {
		// The writer's clock may be a little ahead of this one. Jobs due later are the tick's.
		horizon := h.Service.Clock().Add(500 * time.Millisecond)
		var keys []table.Key
		for _, record := range event.Records {
			key := table.Key{Partition: record.Change.Keys["pk"].String(), Sort: record.Change.Keys["sk"].String()}
			if record.EventName == string(events.DynamoDBOperationTypeInsert) && jobs.IsDue(key, horizon) {
				keys = append(keys, key)
			}
		}
		return send(ctx, keys)
	}
}

// Tick builds the function that dispatches, each minute, the jobs whose time
// has come: retries, watchers of running scans, and any that the stream missed.
func Tick(h lambda.Deployment) func(context.Context, events.EventBridgeEvent) (Result, error) {
	send := sender(h)
	return func(ctx context.Context, _ events.EventBridgeEvent) (Result, error) {
		keys, err := jobs.Due(ctx, h.Service.Table, h.Service.Clock())
		if err != nil {
			return Result{}, err
		}
		return send(ctx, keys)
	}
}

func sender(h lambda.Deployment) func(context.Context, []table.Key) (Result, error) {
	worker := invoke.New(h.Session, h.Getenv("ASSAY_JOBS_FUNCTION"))
	return func(ctx context.Context, keys []table.Key) (Result, error) {
		var sends errgroup.Group
		sends.SetLimit(16)
		for _, key := range keys {
			sends.Go(func() error { return worker.Send(ctx, key) })
		}
		return Result{Jobs: len(keys)}, sends.Wait()
	}
}
