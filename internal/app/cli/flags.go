package cli

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"assay/internal/domain/scan"
	"assay/internal/platform/netguard"
	"assay/internal/platform/textfile"
)

const environmentAnnotation = "environment"

// fromEnvironment lets flags take their values from variables: --fail-on from ASSAY_FAIL_ON.
func fromEnvironment(cmd *cobra.Command, names ...string) {
	for _, name := range names {
		flag, variable := cmd.Flags().Lookup(name), "ASSAY_"+strings.ToUpper(strings.ReplaceAll(name, "-", "_"))
		cobra.CheckErr(cmd.Flags().SetAnnotation(name, environmentAnnotation, []string{variable}))
		flag.Usage += " [$" + variable + "]"
	}
}

// flagsFromEnvironment fills the flags that the command line left alone. They do not count as Changed.
func flagsFromEnvironment(env Env, cmd *cobra.Command) (err error) {
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		for _, variable := range flag.Annotations[environmentAnnotation] {
			if value := env.getenv(variable); value != "" && !flag.Changed && err == nil {
				if err = flag.Value.Set(value); err != nil {
					err = fmt.Errorf("%s: %w", variable, err)
				}
			}
		}
	})
	return err
}

// givenAs names the flag, or the variable that stands in for it, and is "" if neither was given. Flag may be nil.
func givenAs(env Env, flag *pflag.Flag) string {
	if flag == nil {
		return ""
	} else if flag.Changed {
		return "--" + flag.Name
	}
	for _, variable := range flag.Annotations[environmentAnnotation] {
		if env.getenv(variable) != "" {
			return variable
		}
	}
	return ""
}

// once is a flag that one might expect to add up, and that refuses to let a second value replace the first.
type once struct {
	pflag.Value
	flag *pflag.Flag
}

func (o once) Set(text string) error {
	if o.flag.Changed && text != o.String() {
		return errors.New("it takes one value, and was given another before")
	}
	return o.Value.Set(text)
}

func onlyOnce(flags *pflag.FlagSet, names ...string) {
	for _, name := range names {
		flag := flags.Lookup(name)
		flag.Value = once{flag.Value, flag}
	}
}

func require(cmd *cobra.Command, names ...string) {
	for _, name := range names {
		cobra.CheckErr(cmd.MarkFlagRequired(name))
	}
}

// rules is a repeatable flag of allowances. One value may hold several, between commas.
type rules []netguard.Rule

func (r *rules) Set(text string) error {
	parsed, err := netguard.ParseRules(strings.Split(text, ","))
	*r = append(*r, parsed...)
	return err
}

func (*rules) String() string { return "" }
func (*rules) Type() string   { return "HOST" }

// allowWriteFlag adds routes to those that the command has from elsewhere.
func allowWriteFlag(flags *pflag.FlagSet, routes *[]string, besides string) {
	flags.StringArrayVar(routes, "allow-write", nil, "send anything to the route '`METHOD PATTERN`', besides "+besides+"; repeatable")
}

// allowWriteOverrides returns a function that changes a rescan's routes once the flags are read.
func allowWriteOverrides(flags *pflag.FlagSet) func(*scan.Overrides) {
	var added []string
	allowWriteFlag(flags, &added, "those allowed before")
	reset := flags.Bool("reset-allow-writes", false, "drop the routes that were allowed before")
	return func(overrides *scan.Overrides) {
		if overrides.AddAllowWrites = append(overrides.AddAllowWrites, added...); *reset && overrides.AllowWrites == nil {
			overrides.AllowWrites = []string{}
		}
	}
}

// readInstructions gives the text of an --instructions flag, which with @ names a file.
func readInstructions(value string) (string, error) {
	path, isFile := strings.CutPrefix(value, "@")
	if !isFile {
		return value, nil
	}
	text, err := textfile.Read(path)
	if err != nil {
		return "", usage("--instructions: %w", err)
	}
	return text, nil
}

// positive is a flag for a count, whose variable stays 0 when the flag is not given.
type positive struct{ value *int }

func (p positive) Set(text string) error {
	number, err := strconv.ParseInt(strings.TrimSpace(text), 10, 32)
	if err != nil || number < 1 {
		return errors.New("must be a whole number from 1 up")
	}
	*p.value = int(number)
	return nil
}

func (positive) String() string { return "" }
func (positive) Type() string   { return "N" }
