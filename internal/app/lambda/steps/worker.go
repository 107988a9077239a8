package steps

import (
	"context"

	"assay/internal/app/lambda"
	"assay/internal/pipeline"
	"assay/internal/platform/table"
)

// Worker builds the function that runs one job, and answers with its key.
func Worker(h lambda.Deployment) func(context.Context, table.Key) (table.Key, error) {
	worker := pipeline.New(h.Service, pipeline.Timing{}).WithBrowser(Browser(h)).Worker()
	return func(ctx context.Context, key table.Key) (table.Key, error) { return key, worker.Run(ctx, key) }
}
