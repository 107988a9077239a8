package cli

import (
	"errors"
	"time"

	"github.com/spf13/cobra"

	adapters "assay/internal/platform/local"
)

func backupCommand(env Env) *cobra.Command {
	var data string
	cmd := command("backup FOLDER", "Copy the data folder to a new FOLDER, consistently, while the server runs",
		func(cmd *cobra.Command, args []string) error {
			if !adapters.Exists(data) {
				return usage("%s is not an Assay data folder; name one with --data", data)
			}
			store, err := adapters.Open(cmd.Context(), data, time.Now)
			if err != nil {
				return err
			}
			made, err := store.BackUp(cmd.Context(), args[0])
			if err := errors.Join(err, store.Close()); err != nil {
				return err
			}
			return writeJSON(env.Stdout, made)
		})
	cmd.Flags().StringVar(&data, "data", defaultData, "the service's data `DIR`")
	fromEnvironment(cmd, "data")
	return cmd
}
