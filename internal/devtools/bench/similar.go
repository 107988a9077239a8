package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"assay/internal/app/demo/bookshop"
	"assay/internal/devtools/practice/largesite"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/browser/chromium"
)

const similarMethod = `Similar pages. A whole standard scan, with the browser and no cap on its rate, of pages that are named
by words and share a script of 300 KB. One has code of its own, with a flaw. Memory is the peak of the proportional set sizes
of the command and all of Chromium's processes together, read every half second. It is 0 where the system does not tell.`

func measureSimilar(ctx context.Context, o options) error {
	installed, err := chromium.Find(os.Getenv)
	if err != nil {
		return err
	}
	table := newTable(similarMethod, "PAGES", "REQUESTS", "SECONDS", "PEAK MB", "KNOWN FLAWS")
	if installed == "" {
		fmt.Fprintln(table, "no browser was found")
		return table.Flush()
	}
	pages := largesite.Similar{Size: 2500, ScriptBytes: 300 << 10}
	where := site{"similar pages", func() (target, error) {
		t := serve(pages.Handler())
		t.flaws = []bookshop.Flaw{{Check: "dom-xss", Route: pages.Flawed()}}
		return t, nil
	}}
	watching, stop := context.WithCancel(ctx)
	peak := make(chan int64, 1)
	go func() { peak <- peakOfDescendants(watching) }()
	t, err := runTrial(ctx, assay(o.assay, spec.Standard, uncapped, installed), where)
	if stop(); err != nil {
		return err
	}
	found, _ := t.score()
	fmt.Fprintf(table, "%d\t%d\t%.1f\t%d\t%d of 1\n", pages.Size, len(t.arrivals), t.wall.Seconds(), <-peak>>20, found)
	return table.Flush()
}

// peakOfDescendants gives the most bytes that the processes below this one held at once, until ctx ended.
func peakOfDescendants(ctx context.Context) (peak int64) {
	for {
		select {
		case <-ctx.Done():
			return peak
		case <-time.After(time.Second / 2):
			peak = max(peak, bytesBelow(strconv.Itoa(os.Getpid())))
		}
	}
}

// bytesBelow reads Linux's /proc. A process that ends meanwhile counts for nothing.
func bytesBelow(pid string) (total int64) {
	lists, _ := filepath.Glob("/proc/" + pid + "/task/*/children")
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			sizes, _ := os.ReadFile("/proc/" + child + "/smaps_rollup")
			_, size, _ := strings.Cut(string(sizes), "\nPss:")
			var kilobytes int64
			_, _ = fmt.Sscan(size, &kilobytes)
			total += kilobytes<<10 + bytesBelow(child)
		}
	}
	return total
}
