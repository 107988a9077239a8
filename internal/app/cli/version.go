package cli

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"assay/internal/platform"
)

func versionCommand(env Env) *cobra.Command {
	return command("version", "Print the version, and what it was built from", func(*cobra.Command, []string) error {
		_, err := fmt.Fprintf(env.Stdout, "assay %s (%s%s, %s/%s)\n", platform.Version, builtFrom(), runtime.Version(),
			runtime.GOOS, runtime.GOARCH)
		return err
	})
}

// builtFrom gives "" for a build from outside a git checkout.
func builtFrom() (source string) {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return ""
	}
	for _, setting := range info.Settings {
		switch {
		case setting.Key == "vcs.revision":
			source = fmt.Sprintf("commit %.12s, ", setting.Value) + source
		case setting.Key == "vcs.modified" && setting.Value == "true":
			source += "with changes, "
		}
	}
	return source
}
