//go:build !race

package accuracy

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"text/tabwriter"

	"assay/internal/app/demo/bookshop"
	"assay/internal/devtools/practice/accesslab"
	"assay/internal/devtools/practice/authlab"
	"assay/internal/devtools/practice/configlab"
	"assay/internal/devtools/practice/decoylab"
	"assay/internal/devtools/practice/domlab"
	"assay/internal/devtools/practice/encodinglab"
	"assay/internal/devtools/practice/execlab"
	"assay/internal/devtools/practice/lab"
	"assay/internal/devtools/practice/querylab"
	"assay/internal/devtools/practice/socketlab"
	"assay/internal/devtools/slow"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner"
	"assay/internal/scanner/browser/browsertest"
	"assay/internal/scanner/checks"
)

func labs() []lab.Lab {
	return slices.Concat(authlab.Labs(), decoylab.Labs(), []lab.Lab{
		accesslab.Lab(), accesslab.Baskets(), execlab.Lab(), querylab.Lab(), encodinglab.Lab(), configlab.Lab(), domlab.Lab(), socketlab.Lab(),
	})
}

type count struct{ found, missed, falsely int }

var table = struct {
	sync.Mutex
	byClass map[string]count
}{byClass: map[string]count{}}

func tally(checkID string, add count) {
	class := checkID
	for _, c := range checks.All() {
		if c.ID == checkID {
			class = c.Class
		}
	}
	table.Lock()
	defer table.Unlock()
	sum := table.byClass[class]
	table.byClass[class] = count{sum.found + add.found, sum.missed + add.missed, sum.falsely + add.falsely}
}

func TestMain(m *testing.M) {
	defer browsertest.Keep()()
	m.Run()
	out := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(out, "CLASS\tFOUND\tMISSED\tFALSE")
	for _, class := range slices.Sorted(maps.Keys(table.byClass)) {
		n := table.byClass[class]
		fmt.Fprintf(out, "%s\t%d\t%d\t%d\n", class, n.found, n.missed, n.falsely)
	}
	_ = out.Flush()
}

func flawOf(f outcome.Finding) bookshop.Flaw {
	return bookshop.Flaw{Check: f.Check, Method: f.Method, Route: f.Route, In: f.Input.In, Parameter: f.Input.Name}
}

func compare(t *testing.T, findings []outcome.Finding, flaws []bookshop.Flaw) {
	t.Helper()
	missing := slices.Clone(flaws)
	for _, f := range findings {
		if i := slices.Index(missing, flawOf(f)); i >= 0 {
			missing = slices.Delete(missing, i, i+1)
			tally(f.Check, count{found: 1})
		} else {
			tally(f.Check, count{falsely: 1})
			t.Errorf("false alarm: %+v\n%s", flawOf(f), f.Description)
		}
	}
	for _, flaw := range missing {
		tally(flaw.Check, count{missed: 1})
		t.Errorf("missed: %+v", flaw)
	}
}

// Each proof must also hold when it is replayed with no crawl, and never on the sound twin.
func TestLabs(t *testing.T) {
	slow.Test(t)
	for _, l := range labs() {
		t.Run(l.Name, func(t *testing.T) {
			t.Parallel()
			b := newBench(t, l)
			b.serve(true)
			findings := scan(t, b.cfg, b.env)
			compare(t, findings, l.Flaws)
			for _, flaw := range l.Unprovable {
				tally(flaw.Check, count{missed: 1})
			}
			for i, r := range b.replay(findings) {
				if r.Result != outcome.Vulnerable {
					t.Errorf("replayed on the flawed site, %+v is %s: %s", flawOf(findings[i]), r.Result, r.Reason)
				}
			}
			b.repeatWithCurl(findings)
			b.serve(false)
			for i, r := range b.replay(findings) {
				if r.Result == outcome.Vulnerable || (r.Result != outcome.Fixed && !slices.Contains(l.Unclosable, findings[i].Check)) {
					t.Errorf("replayed on the sound site, %+v is %s: %s", flawOf(findings[i]), r.Result, r.Reason)
				}
			}
			compare(t, scan(t, b.cfg, b.env), nil)
		})
	}
}

func TestBookshop(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	flaws := bookshop.Expected()
	for i := range flaws {
		flaws[i].NeedsLogin = false
	}
	for sound, expected := range map[bool][]bookshop.Flaw{false: flaws, true: nil} {
		site, err := bookshop.Start(bookshop.Options{Sound: sound})
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(site.Close)
		cfg := standardScan(site.URL)
		cfg.AllowWrites = bookshop.AllowWrites()
		cfg.Authentication = &spec.Authentication{Type: spec.AuthCookie, Value: site.Cookie}
		compare(t, scan(t, cfg, scanner.Env{Dial: lab.DialOnly(strings.TrimPrefix(site.URL, "http://"))}), expected)
	}
}
