// Command bench measures the scanner from outside: it runs the assay command
// against sites on loopback, and counts at the site. It prints each figure with
// its method, and judges none.
//
//	go run ./internal/devtools/bench [flags] [peers] [pace] [quick] [scale] [similar]
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"text/tabwriter"
)

// options are the command's flags.
type options struct {
	assay string
	runs  int
	// url replaces the practice sites in the comparison, and cookie and exclude go with it.
	url, cookie, exclude string
}

var measures = map[string]func(context.Context, options) error{
	"peers": comparePeers, "pace": measurePace, "quick": measureQuick, "scale": measureScale, "similar": measureSimilar,
}

func main() {
	var o options
	flag.StringVar(&o.assay, "assay", "bin/assay", "the `program` to measure")
	flag.IntVar(&o.runs, "runs", 3, "how often a short scan is repeated; the run of median time is shown")
	flag.StringVar(&o.url, "url", "", "compare the scanners on this loopback `URL`, in place of the practice sites")
	flag.StringVar(&o.cookie, "cookie", "", "with -url: a Cookie header's `value`, which every scanner gets")
	flag.StringVar(&o.exclude, "exclude", "", "with -url: `prefixes` of paths that are kept from every scanner, with commas between")
	flag.Parse()
	if err := run(o, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(o options, names []string) (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if o.assay, err = filepath.Abs(o.assay); err != nil {
		return err
	}
	if len(names) == 0 {
		names = []string{"peers", "pace", "quick", "scale", "similar"}
	}
	for _, name := range names {
		measure, known := measures[name]
		if !known {
			return fmt.Errorf("%q is none of peers, pace, quick, scale and similar", name)
		}
		if err := measure(ctx, o); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

// newTable prints a measure's method, and begins its table. Flush prints that.
func newTable(method string, columns ...string) *tabwriter.Writer {
	fmt.Printf("\n%s\n\n", method)
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, strings.Join(columns, "\t"))
	return table
}
