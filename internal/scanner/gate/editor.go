package gate

import (
	"bytes"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/scope"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/endpoint/pathshape"
	"assay/internal/scanner/lexicon"
)

// maxWatchedPages bounds the addresses whose last reply is remembered.
const maxWatchedPages = 20_000

// Editor is a page that is not opened again, because of what opening it turned out to do.
type Editor struct {
	Key uint64 `json:"key"`
	// URL is redacted.
	URL  string     `json:"url"`
	Kind EditorKind `json:"kind"`
	// Opened counts how often that was done.
	Opened int `json:"opened"`
}

// EditorKind is a clause that says what opening a page does.
type EditorKind string

// The kinds of editor.
const (
	MakesDrafts EditorKind = "opening it creates a record each time"
	TakesLocks  EditorKind = "opening it seems to lock what it edits"
	// EditsText is all that is known of most: a lock does not show to the user who holds it.
	EditsText EditorKind = "it is an editor of existing text, and opening one may lock that"
)

// openings remembers how each watched address answered, and how often each page was opened.
type openings struct {
	last  map[uint64]opening
	count map[uint64]int
	// controlled holds the address at which each page is opened again, as a control.
	controlled map[uint64]uint64
}

type opening struct {
	ids []recordID
	// rises counts the openings in a row that gave a new id. It is -1 once one did not.
	rises int
	// writesDone counts the scan's writes that had ended when this opening began.
	writesDone int64
}

// pageKey is shared by the addresses at which one page shows different records.
func pageKey(u *url.URL, opensEditor bool) uint64 {
	var r parsedRequest
	r.addPairs(u.RawQuery)
	segments := strings.Split(strings.Trim(pathshape.Of(u.Path), "/"), "/")
	parts := []string{scope.Origin(u)}
	for _, verb := range slices.Concat(r.actions, r.pages) {
		parts = append(parts, verb.String())
	}
	switch last := len(segments) - 1; {
	case !opensEditor:
	case anyHas(r.actions, lexicon.Edit):
		// In a wiki the path is the page's title.
		segments = nil
	case last > 0 && segments[last-1] != pathshape.Variable && wordsOf(segments[last]).Is(lexicon.Edit):
		segments[last-1] = ""
	case last > 0 && wordsOf(segments[last-1]).Is(lexicon.Edit):
		segments[last] = ""
	}
	return digest(append(parts, segments...)...)
}

// editorAt gives the editor that an address is known to open.
func (g *Gate) editorAt(u *url.URL) (Editor, bool) {
	g.mu.Lock()
	editors := g.activity.Editors
	g.mu.Unlock()
	if len(editors) == 0 {
		return Editor{}, false
	}
	keys := []uint64{pageKey(u, false), pageKey(u, true)}
	i := slices.IndexFunc(editors, func(e Editor) bool { return slices.Contains(keys, e.Key) })
	if i < 0 {
		return Editor{}, false
	}
	return editors[i], true
}

// watchOpening learns from the reply to a GET whether opening the page did something.
// writesDone is the gate's count from before the request was sent.
func (g *Gate) watchOpening(req endpoint.Request, a admission, resp *endpoint.Response, writesDone int64) (needsControl bool) {
	isOpen := a.Effect == outcome.Open
	if req.Method != http.MethodGet || a.lifted || req.OwnRecord || g.login != nil || (!isOpen && a.Effect != outcome.Read) {
		return false
	}
	if !resp.IsRedirect() && !hasForm(resp) {
		return false
	}
	key, address := pageKey(a.u, isOpen), digest(req.URL, strconv.FormatBool(req.Anonymous), fmt.Sprintf("%p", g.session))
	before, opened := g.countOpening(key, address)
	if req.Original != nil || before.rises < 0 {
		return false
	}
	page := readEditor(resp)
	// An id that the request named is no new one.
	requested := idsIn(req.URL)
	page.ids = slices.DeleteFunc(page.ids, func(id recordID) bool { return slices.Contains(requested, id.value) })
	now, isTelling := opening{ids: page.ids, writesDone: writesDone}, true
	switch {
	case before.ids == nil && len(page.ids) > 0:
	case len(page.ids) > 0 && g.writesBegun.Load() != before.writesDone:
		// A new id may be that of a record which the scan has added meanwhile.
		now.rises, isTelling = before.rises, false
	case hasNewID(before.ids, page.ids, isOpen):
		now.rises = before.rises + 1
	default:
		now.rises = -1
	}
	kind := page.kind(now.rises, isOpen)
	var editor Editor
	if kind != "" {
		editor = Editor{key, g.ListedURL(req), kind, opened}
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.openings.last[address] = now
	if kind != "" {
		// Other replies may have been counted since this one was.
		editor.Opened = max(opened, g.openings.count[key])
		g.activity.addEditor(editor)
		return false
	}
	controlled, known := g.openings.controlled[key]
	if !isTelling || now.rises < 0 || !mayRise(page.ids, isOpen) || known && controlled != address {
		return false
	}
	g.openings.controlled[key] = address
	return !req.Probe
}

func hasForm(resp *endpoint.Response) bool {
	return resp.Status == http.StatusOK && resp.IsHTML() && bytes.Contains(bytes.ToLower(resp.Body), []byte("<form"))
}

// kind gives "" for a page that is not known to be an editor. rises counts the openings in a row that gave a new id.
func (p editorPage) kind(rises int, opensEditor bool) EditorKind {
	switch {
	// A page that leads to a random record gives a higher id half of the time.
	case rises > 1, rises == 1 && opensEditor:
		return MakesDrafts
	case p.takesLock(opensEditor):
		return TakesLocks
	case p.prefilled && opensEditor && !p.isList:
		return EditsText
	default:
		return ""
	}
}

func (g *Gate) countOpening(key, address uint64) (before opening, opened int) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.openings.last == nil || len(g.openings.last)+len(g.openings.count) > maxWatchedPages {
		g.openings = openings{map[uint64]opening{}, map[uint64]int{}, map[uint64]uint64{}}
	}
	g.openings.count[key]++
	// Requests that were already on their way count too.
	if i := slices.IndexFunc(g.activity.Editors, func(e Editor) bool { return e.Key == key }); i >= 0 {
		g.activity.Editors = slices.Clone(g.activity.Editors)
		g.activity.Editors[i].Opened++
	}
	return g.openings.last[address], g.openings.count[key]
}
