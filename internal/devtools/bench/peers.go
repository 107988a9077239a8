package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"assay/internal/devtools/practice/execlab"
	"assay/internal/scanmodel/spec"
)

const peersMethod = `Beside other scanners. Each gets a fresh site, the same cookie and exclusions, no browser and no cap on
its rate; Assay runs in standard mode. Time is from a program's start to its exit, and requests are counted at the
site. A known flaw counts once for a report of its class on its route. Other reports are distinct by class, route
and input, and need not be false. Assay's share is its time over the other's. Shown is the median of %d runs.`

func comparePeers(ctx context.Context, o options) error {
	peers, absent := findPeers()
	if exposed := whyExposed(); exposed != nil && len(peers) > 0 {
		if o.url != "" {
			return fmt.Errorf("other scanners run only unprivileged and with no network but loopback, and %w: "+
				"start the application and this command in such a namespace", exposed)
		}
		confined, err := confine(ctx, o)
		if confined {
			return err
		}
		peers, absent = nil, append(absent, "No other scanner ran, since none can be confined to loopback here: "+err.Error())
	}
	sites := []site{flawedBookshop(0), flawedLab(execlab.Lab()), soundCatalogue(100, 0)}
	if o.url != "" {
		given, err := outside(o)
		if err != nil {
			return err
		}
		sites = []site{given}
	}

	table := newTable(fmt.Sprintf(peersMethod, o.runs), "SITE", "SCANNER", "SECONDS", "ASSAY'S SHARE",
		"REQUESTS", "KNOWN FLAWS", "OTHER REPORTS", "MISSED BY ASSAY")
	var misses []string
	for _, where := range sites {
		var own *trial
		for _, s := range append([]scanner{assay(o.assay, spec.Standard, uncapped, "off")}, peers...) {
			t, err := medianTrial(ctx, o.runs, s, where)
			if err != nil {
				return err
			}
			share, lacking := "-", []string(nil)
			if own == nil {
				own = t
			} else {
				share = fmt.Sprintf("%.2f", own.wall.Seconds()/t.wall.Seconds())
				lacking = missed(own.reports, t.reports)
			}
			for _, what := range lacking {
				misses = append(misses, fmt.Sprintf("On the %s, %s reports and Assay does not: %s", where.name, s.name, what))
			}
			found, others := t.score()
			fmt.Fprintf(table, "%s\t%s\t%.2f\t%s\t%d\t%d of %d\t%d\t%d\n", where.name, s.name, t.wall.Seconds(), share,
				len(t.arrivals), found, len(t.target.flaws), others, len(lacking))
		}
	}
	err := table.Flush()
	for _, note := range slices.Concat(misses, absent) {
		fmt.Println(note)
	}
	return err
}

// findPeers gives the scanners on PATH, and a sentence for each that is missing.
func findPeers() (peers []scanner, absent []string) {
	if program, err := exec.LookPath("wapiti"); err == nil {
		peers = append(peers, wapiti(program))
	} else {
		absent = append(absent, "Wapiti did not run: wapiti, from the Python package wapiti3, is not on PATH.")
	}
	katana, katanaErr := exec.LookPath("katana")
	nuclei, nucleiErr := exec.LookPath("nuclei")
	templates, templatesErr := filepath.Abs(os.Getenv(templatesVariable))
	switch {
	case katanaErr != nil || nucleiErr != nil:
		absent = append(absent, "katana with Nuclei did not run: both must be on PATH.")
	case os.Getenv(templatesVariable) == "" || templatesErr != nil:
		absent = append(absent, "katana with Nuclei did not run: set "+templatesVariable+" to a folder of fuzzing templates.")
	default:
		peers = append(peers, katanaWithNuclei(katana, nuclei, templates))
	}
	return peers, absent
}
