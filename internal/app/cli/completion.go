package cli

import (
	"regexp"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// choices finds a list such as "quick, standard or deep" that begins a flag's help, or follows a colon in it.
var choices = regexp.MustCompile(`(?:^|: )((?:[a-z0-9_]+, )*[a-z0-9_]+ or [a-z0-9_]+)(?:$|;| \(| \[)`)

// completeChoices has the shell offer the values that each flag's help lists, so that the two cannot disagree.
func completeChoices(cmd *cobra.Command) {
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if list := choices.FindStringSubmatch(flag.Usage); list != nil {
			values := strings.Split(strings.Replace(list[1], " or ", ", ", 1), ", ")
			// it fails only for a flag that has some
			_ = cmd.RegisterFlagCompletionFunc(flag.Name, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
		}
	})
	for _, below := range cmd.Commands() {
		completeChoices(below)
	}
}
