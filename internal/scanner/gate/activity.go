package gate

import (
	"maps"
	"slices"
	"strings"
	"time"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/scope"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/endpoint/pathshape"
	"assay/internal/scanner/gate/health"
)

const (
	// maxWriteRows bounds the routes that are listed as written, and those that are listed as held.
	maxWriteRows = 500
	// Each other reason has its own cap, so that outside links cannot crowd out exclusions.
	maxBlockedRowsPerReason = 50
	maxListedURL            = 300
)

// Activity is the gate's record of what it sent and refused. It is redacted.
type Activity struct {
	Requests int               `json:"requests"`
	Writes   []outcome.Write   `json:"writes"`
	Blocked  []outcome.Blocked `json:"blocked"`
	// Logouts identifies the requests that were seen to end a session.
	Logouts []uint64 `json:"logouts,omitempty"`
	// WouldSend is what a dry run held, and a scan would not have.
	WouldSend []outcome.Write `json:"would_send,omitempty"`
	// Forms are by FormKey.
	Forms map[string]Form `json:"forms,omitempty"`
	// Own holds the addresses of the scan's records.
	Own     []string   `json:"own,omitempty"`
	Editors []Editor   `json:"editors,omitempty"`
	Log     requestLog `json:"log,omitzero"`
	// Uploaded holds the addresses of the files that the scan uploaded and found again.
	Uploaded []string `json:"uploaded,omitempty"`
	// Health is by origin.
	Health map[string]health.State `json:"health,omitempty"`
}

// Activity returns a copy of the record so far. Its lists are never nil.
func (g *Gate) Activity() Activity {
	g.mu.Lock()
	defer g.mu.Unlock()
	l := g.activity
	l.Writes, l.Blocked = append([]outcome.Write{}, l.Writes...), append([]outcome.Blocked{}, l.Blocked...)
	l.Logouts, l.WouldSend, l.Forms = slices.Clone(l.Logouts), slices.Clone(l.WouldSend), maps.Clone(l.Forms)
	// The other lists are never changed in place.
	l.Own, l.Editors, l.Log.Entries = slices.Clip(l.Own), slices.Clip(l.Editors), slices.Clip(l.Log.Entries)
	l.Uploaded, l.Health = slices.Clip(l.Uploaded), g.Health()
	return l
}

// Requests counts the requests sent, in this step and earlier ones.
func (g *Gate) Requests() int {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.activity.Requests
}

// Restore continues the record of an earlier step. That step, or the test that
// the target answers, may have sent a moment ago, so one turn is left out.
func (g *Gate) Restore(activity Activity) {
	g.pace.reserve(time.Now())
	for origin, monitor := range g.monitors {
		monitor.Restore(activity.Health[origin])
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.activity = activity
}

func (g *Gate) hasBudget() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.activity.Requests+g.lent < g.limit
}

// recordRequest spends one request of the budget, if one is left.
func (g *Gate) recordRequest(req endpoint.Request, effect outcome.Effect) bool {
	var address string
	// An editor is listed when it has turned out to do something.
	writes := effect != outcome.Read && effect != outcome.Open && (effect != outcome.Own || !isSafe(req.Method) || req.OwnRecord)
	if writes {
		address = g.ListedURL(req)
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.activity.Requests+g.lent >= g.limit && !req.Undoes {
		return false
	}
	g.activity.Requests++
	if writes {
		g.activity.Writes = withRow(g.activity.Writes, outcome.Write{Method: req.Method, URL: address, Count: 1, Effect: effect})
	}
	return true
}

// withRow counts a write in the row of its route.
func withRow(rows []outcome.Write, row outcome.Write) []outcome.Write {
	route := pathshape.Of(row.URL)
	i := slices.IndexFunc(rows, func(w outcome.Write) bool {
		return w.Method == row.Method && w.Effect == row.Effect && (w.URL == row.URL || sameRoute(w.URL, route))
	})
	if i >= 0 {
		rows[i].Count += row.Count
	} else if len(rows) < maxWriteRows {
		rows = append(rows, row)
	}
	return rows
}

// sameRoute shapes an address only if it begins as the route does, since most differ early.
func sameRoute(address, route string) bool {
	start, _, varies := strings.Cut(route, pathshape.Variable)
	return varies && strings.HasPrefix(address, start) && pathshape.Of(address) == route
}

func (l *Activity) setForm(key string, form Form) {
	if l.Forms == nil {
		l.Forms = map[string]Form{}
	}
	l.Forms[key] = form
}

func (l *Activity) addEditor(editor Editor) {
	if len(l.Editors) < maxWriteRows && !slices.ContainsFunc(l.Editors, func(e Editor) bool { return e.Key == editor.Key }) {
		l.Editors = append(slices.Clip(l.Editors), editor)
	}
}

// addLent takes in what a borrowed gate learned, besides its writes and refusals.
func (l *Activity) addLent(lent Activity) {
	for _, row := range lent.WouldSend {
		l.WouldSend = withRow(l.WouldSend, row)
	}
	for key, form := range lent.Forms {
		form.Created += l.Forms[key].Created
		l.setForm(key, form)
	}
	for _, editor := range lent.Editors {
		l.addEditor(editor)
	}
	for _, entry := range lent.Log.Entries {
		l.Log.add(entry)
	}
	l.Log.OmittedReads += lent.Log.OmittedReads
	l.Log.OmittedWrites += lent.Log.OmittedWrites
}

// RecordRefusal lists a request that was wanted and refused.
func (g *Gate) RecordRefusal(req endpoint.Request, refusal *RefusedError) {
	row := outcome.Blocked{
		Method: req.Method, URL: g.ListedURL(req), Rule: string(refusal.Rule), Reason: refusal.Reason, Count: 1, AllowWrite: refusal.AllowWrite,
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if refusal.wouldSend != "" {
		g.activity.WouldSend = withRow(g.activity.WouldSend, outcome.Write{Method: row.Method, URL: row.URL, Count: 1, Effect: refusal.wouldSend})
		return
	}
	g.activity.addBlocked(row)
}

// addBlocked gives a held route one row, with the first of its addresses and reasons.
func (l *Activity) addBlocked(row outcome.Blocked) {
	alike, most := 0, maxBlockedRowsPerReason
	if row.AllowWrite != "" {
		most = maxWriteRows
	}
	route := pathshape.Of(row.URL)
	for i, old := range l.Blocked {
		isLike := old.AllowWrite != ""
		isSame := isLike && old.AllowWrite == row.AllowWrite
		if row.AllowWrite == "" {
			isLike = old.AllowWrite == "" && old.Reason == row.Reason
			isSame = isLike && old.Method == row.Method && (old.URL == row.URL || row.Rule == string(RuleWrites) && sameRoute(old.URL, route))
		}
		if isSame {
			l.Blocked[i].Count += row.Count
			return
		} else if isLike {
			alike++
		}
	}
	if alike < most {
		l.Blocked = append(l.Blocked, row)
	}
}

// ListedURL is the address without its query, and for a probe the original's.
func (g *Gate) ListedURL(req endpoint.Request) string {
	if req.Original != nil {
		req = *req.Original
	}
	u, err := parseTarget(req.URL)
	if err != nil {
		return "(not a URL)"
	}
	address := scope.Origin(u) + g.redactor.Text(u.RawPath)
	return strings.ToValidUTF8(address[:min(len(address), maxListedURL)], "")
}
