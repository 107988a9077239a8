package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"assay/internal/platform/model"
	"assay/internal/platform/model/provider"
)

// model gives nil when none is configured. It makes no call.
func (e Env) model(ctx context.Context) (model.Model, error) {
	m, err := provider.FromEnv(ctx, e.getenv)
	if err != nil {
		return nil, usage("%w", err)
	}
	return m, nil
}

func withModelHelp(cmd *cobra.Command) *cobra.Command {
	cmd.Long = cmp.Or(cmd.Long, cmd.Short+".") + `

Scans that this process runs have agents if these name a model:
  ASSAY_MODEL_PROVIDER   bedrock, anthropic or openai (also for a local server)
  ASSAY_MODEL            the model's id
  ASSAY_MODEL_URL        the server, if it is not the provider's own
  ASSAY_MODEL_KEY        the API key; bedrock uses AWS credentials instead`
	return cmd
}
