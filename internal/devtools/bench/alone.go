package main

import (
	"context"
	"fmt"
	"os"
	"time"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/browser/chromium"
)

const paceMethod = `Pace. Each reply takes 20 ms, and arrivals are timed at the site. The mean is over the whole scan, from its
first request to its last. The busiest second may begin at any moment.`

func measurePace(ctx context.Context, o options) error {
	const latency = 20 * time.Millisecond
	table := newTable(paceMethod, "SITE", "MODE", "PERMITTED RATE", "MEAN RATE", "SHARE", "BUSIEST SECOND", "REQUESTS")
	for _, each := range []struct {
		where site
		mode  spec.Mode
		rate  int
	}{
		{flawedBookshop(latency), spec.Quick, 50},
		{flawedBookshop(latency), spec.Standard, 200},
		{soundCatalogue(500, latency), spec.Standard, 1000},
	} {
		t, err := runTrial(ctx, assay(o.assay, each.mode, each.rate, "off"), each.where)
		if err != nil {
			return err
		}
		mean := t.arrivals.meanRate()
		fmt.Fprintf(table, "%s\t%s\t%d\t%.1f\t%.1f%%\t%d\t%d\n",
			each.where.name, each.mode, each.rate, mean, 100*mean/float64(each.rate), t.arrivals.busiestSecond(), len(t.arrivals))
	}
	return table.Flush()
}

const quickMethod = `A quick scan of the bookshop, signed in, at %d requests a second as in the demo. Time is from the command's
start to its exit, the browser's start included. Shown is the median of %d runs.`

func measureQuick(ctx context.Context, o options) error {
	const rate = 1000
	installed, err := chromium.Find(os.Getenv)
	if err != nil {
		return err
	}
	table := newTable(fmt.Sprintf(quickMethod, rate, o.runs), "BROWSER", "SECONDS", "REQUESTS", "KNOWN FLAWS")
	for _, browser := range []string{"off", installed} {
		if browser == "" {
			fmt.Fprintln(table, "none was found")
			continue
		}
		t, err := medianTrial(ctx, o.runs, assay(o.assay, spec.Quick, rate, browser), flawedBookshop(0))
		if err != nil {
			return err
		}
		found, _ := t.score()
		fmt.Fprintf(table, "%s\t%.2f\t%d\t%d of %d\n", browser, t.wall.Seconds(), len(t.arrivals), found, len(t.target.flaws))
	}
	return table.Flush()
}

const scaleMethod = `Growth. A whole standard scan of the catalogue, with no browser and no cap on its rate. CPU time and the peak
of resident memory are the command's, which holds the service and its database besides the step.`

func measureScale(ctx context.Context, o options) error {
	table := newTable(scaleMethod, "ENDPOINTS", "REQUESTS", "SECONDS", "CPU SECONDS", "CPU MS PER ENDPOINT", "PEAK MB")
	for _, size := range []int{1000, 3000, 10_000} {
		t, err := runTrial(ctx, assay(o.assay, spec.Standard, uncapped, "off"), soundCatalogue(size, 0))
		if err != nil {
			return err
		}
		fmt.Fprintf(table, "%d\t%d\t%.1f\t%.1f\t%.2f\t%d\n",
			t.endpoints, len(t.arrivals), t.wall.Seconds(), t.cpu.Seconds(), 1000*t.cpu.Seconds()/float64(t.endpoints), t.peakBytes>>20)
	}
	return table.Flush()
}
