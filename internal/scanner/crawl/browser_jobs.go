package crawl

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"assay/internal/scanner/endpoint/pathshape"
)

const (
	// jobsAtOnce is how many jobs share a level. Later ones skip the controls that earlier ones worked.
	jobsAtOnce = 4
	maxSkipped = 20_000
	maxEntries = 40
	maxParts   = 500
)

// Job is what the browser is to do at a visit's address.
type Job struct {
	// Fragment selects a route of the page's router.
	Fragment string `json:"fragment,omitempty"`
	// Shell marks a page or route that scripts build. Each one gets a job; of other
	// pages, only one with each Signature of scripts and controls and each Frame of markup does.
	Shell     bool   `json:"shell,omitempty"`
	Signature uint64 `json:"signature,omitempty"`
	Frame     uint64 `json:"frame,omitempty"`
	// Group is shared by pages with the same code and frame, whose controls may differ in their names.
	Group uint64 `json:"group,omitempty"`
	// Parts are the kinds of element, selectors and buttons of the page, each with its code. It is empty if there are too many.
	Parts []uint64 `json:"parts,omitempty"`
	// Entries identify the page's scripts. Their facts are added to Facts when the job begins.
	Entries []uint64    `json:"entries,omitempty"`
	Facts   ScriptFacts `json:"facts,omitzero"`
	Skip    []uint64    `json:"skip,omitempty"`
}

// Browsing is what the crawl knows for giving the browser no job twice.
type Browsing struct {
	// Scripts are by entry.
	Scripts map[uint64]ScriptFacts `json:"scripts"`
	// Covered holds the places, signatures and parts that had a job.
	Covered map[uint64]bool `json:"covered"`
	// Jobs counts those of each signature and of each group.
	Jobs map[uint64]int `json:"jobs,omitempty"`
	// Worked holds the controls that jobs have worked.
	Worked []uint64 `json:"worked,omitempty"`
}

// planJob asks for the browser on a page with scripts. Whether it is needed
// may show only when the scripts have been read.
func (f Fetcher) planJob(page *Page, visit Visit, doc document) {
	// The reply to an action is no page that could be opened, even if it holds nothing but a script.
	if visit.Method != http.MethodGet || visit.Token != nil || visit.SignIn || visit.deletes() {
		return
	}
	isShell := doc.isShell() && visit.Source == Linked
	if f.Browser == nil || f.Shallow {
		if isShell {
			page.Notes.Shells = []string{visit.Path()}
		}
		return
	}
	here, err := url.Parse(visit.URL)
	if err != nil || (!doc.facts.Interactive && !doc.tags["script"]) {
		return
	}
	job := Job{Shell: isShell, Signature: hash(visit.Origin()) + sum(doc.behaviour), Frame: sum(doc.frame), Facts: doc.facts}
	page.code = page.Route.Scripts
	job.Group, job.Parts = page.code+job.Frame, doc.parts(hash(visit.Origin())+page.code)
	job.Facts.Interactive = job.Facts.Interactive || doc.isShell()
	base := cmp.Or(resolve(here, doc.base), here)
	for _, src := range doc.evidence.Scripts[:min(len(doc.evidence.Scripts), maxEntries)] {
		if script, ok := (link{ref: src}).visit(base, f.Marker); ok {
			job.Entries = append(job.Entries, hash(script.Origin(), script.Path()))
		}
	}
	page.Links = append(page.Links, Visit{Template: visit.Template, Browse: true, Job: job})
}

func (d document) parts(code uint64) []uint64 {
	if len(d.frame)+len(d.selectors)+len(d.behaviour) > maxParts {
		return nil
	}
	var parts []uint64
	for _, set := range []map[uint64]bool{d.frame, d.selectors, d.behaviour} {
		for part := range set {
			parts = append(parts, code+part)
		}
	}
	slices.Sort(parts)
	return parts
}

// place is shared by the jobs of one route, whatever its ids.
func (v Visit) place() uint64 {
	route, _, _ := strings.Cut(strings.TrimLeft(v.Job.Fragment, "!/"), "?")
	return Visit{Template: v.Template}.variant() + hash(string(toBrowse), pathshape.Of(route))
}

func (v Visit) jobKey() uint64 {
	if v.Job.Shell {
		return v.place()
	}
	return v.Job.Signature + v.Job.Frame
}

// covers also holds for a page whose code has already run beside each of its parts.
func (b *Browsing) covers(v Visit) bool {
	hasNewPart := v.Job.Shell || len(v.Job.Parts) == 0 || slices.ContainsFunc(v.Job.Parts, func(part uint64) bool { return !b.Covered[part] })
	return !hasNewPart || b.Covered[v.place()] || b.Covered[v.jobKey()]
}

func (b *Browsing) needs(v Visit) bool {
	byScript := slices.ContainsFunc(v.Job.Entries, func(entry uint64) bool { return b.Scripts[entry].needBrowser() })
	return v.Job.Shell || v.Job.Facts.needBrowser() || byScript
}

// batchSize lets the first job go alone, since it works the menu that all pages share.
func (b *Browsing) batchSize() int {
	if len(b.Worked) == 0 {
		return 1
	}
	return jobsAtOnce
}

func (b *Browsing) learn(visit Visit, page Page) {
	b.Worked = addSorted(b.Worked, page.controls, maxSkipped, cmp.Compare[uint64])
	if visit.Entry != 0 && page.facts.needBrowser() {
		facts := b.Scripts[visit.Entry]
		facts.merge(page.facts)
		b.Scripts[visit.Entry] = facts
	}
}

func (s *State) admitJob(visit Visit) {
	b := &s.Browsing
	job := visit.Job
	if b.covers(visit) || !job.Shell && max(b.Jobs[job.Signature], b.Jobs[job.Group]) >= s.Limits.Samples {
		return
	}
	if s.Spent[toBrowse] >= s.Limits.Browsed {
		s.Notes.BrowserCapped = true
		s.Notes.merge(unbrowsed(visit, ""))
		return
	}
	// Only the first page with these scripts leads to their routes.
	if !b.Covered[visit.Job.Signature] {
		for _, entry := range visit.Job.Entries {
			visit.Job.Facts.merge(b.Scripts[entry])
		}
	}
	b.Covered[visit.place()], b.Covered[job.Signature], b.Covered[job.Signature+job.Frame] = true, true, true
	for _, part := range job.Parts {
		b.Covered[part] = true
	}
	b.Jobs[job.Signature]++
	b.Jobs[job.Group]++
	visit.Job.Skip = b.Worked
	s.admit(visit)
}

// unbrowsed gives the notes for a job that did not take place.
func unbrowsed(visit Visit, trouble string) Notes {
	var notes Notes
	if visit.Job.Shell {
		notes.Shells = []string{strings.TrimSuffix(visit.Path()+"#"+visit.Job.Fragment, "#")}
	}
	if trouble != "" {
		notes.BrowserTrouble = []string{trouble}
	}
	return notes
}
