package cli

import (
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"assay/internal/domain/scan"
	"assay/internal/platform/lists"
	"assay/internal/scanmodel/catalog"
)

func checksCommand(env Env) *cobra.Command {
	return command("checks", "List the families, classes and checks for --checks and --skip-checks", func(*cobra.Command, []string) error {
		rows := [][]string{{"FAMILY", "CLASS", "CHECKS"}}
		for _, class := range lists.GroupBy(catalog.All(), func(e catalog.Entry) string { return e.Class }) {
			ids := lists.Map(class, func(e catalog.Entry) string { return e.Check })
			rows = append(rows, []string{string(class[0].Family), class[0].Class, strings.Join(ids, " ")})
		}
		env.printer(env.Stdout).table(rows)
		return nil
	})
}

// checksFlags adds --checks and --skip-checks. The help of the second ends in skipping.
func checksFlags(flags *pflag.FlagSet, chosen *catalog.Selection, skipping string) {
	flags.StringSliceVar(&chosen.Include, "checks", nil, "run only this `LIST` of checks, classes and families, which assay checks names")
	flags.StringSliceVar(&chosen.Exclude, "skip-checks", nil, "leave out this `LIST` of them, "+skipping)
}

// checksOverrides returns a function that changes a rescan's checks once the flags are read.
func checksOverrides(flags *pflag.FlagSet) func(*scan.Overrides) {
	var chosen catalog.Selection
	checksFlags(flags, &chosen, "in place of the earlier list; '' empties either")
	return func(overrides *scan.Overrides) {
		if include := listIfGiven(flags, "checks", chosen.Include); include != nil {
			overrides.Checks.Include = include
		}
		if exclude := listIfGiven(flags, "skip-checks", chosen.Exclude); exclude != nil {
			overrides.Checks.Exclude = exclude
		}
	}
}
