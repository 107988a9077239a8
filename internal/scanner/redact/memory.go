package redact

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"
)

const (
	// Each of these bounds some of what a Redactor remembers of the target's secrets, in bytes.
	maxRecentBytes  = 2 << 20
	maxKeptBytes    = 1 << 20
	maxLearnedBytes = 256 << 10
	mostSpared      = 2000
	// sightingBytes is about what a sighting takes besides its texts.
	sightingBytes = 100
)

// memory is what a Redactor has seen of the secrets that the target supplies. The Redactor's lock guards it.
type memory struct {
	// recent and older hold those of the latest replies. kept holds those that a request needs, and those that are removed everywhere.
	recent, older, kept    map[string]Sighting
	recentBytes, keptBytes int
	// learned has the forms of those that are removed everywhere, by their first bytes.
	learned map[string][]string
	// spared are random values that guard nothing.
	spared map[string]bool
}

func (s Sighting) size() int { return sightingBytes + len(s.Value) + len(s.Page) }

func (m *memory) lookUp(value string) (Sighting, bool) {
	for _, held := range []map[string]Sighting{m.kept, m.older, m.recent} {
		if s, known := held[value]; known {
			return s, true
		}
	}
	return Sighting{}, false
}

// note keeps the first page that showed a value. A later page may be one whose own address needs it.
func (m *memory) note(s Sighting) {
	first, known := m.lookUp(s.Value)
	everywhere := s.Everywhere || first.Everywhere
	if known && (first.Page != "" || s.Page == "") {
		s = first
	}
	s.Everywhere = everywhere
	if _, isKept := m.kept[s.Value]; isKept || everywhere && m.keptBytes < maxLearnedBytes {
		m.keep(s)
		return
	}
	if m.recent == nil || m.recentBytes > maxRecentBytes {
		m.older, m.recent, m.recentBytes = m.recent, map[string]Sighting{}, 0
	}
	if _, isRecent := m.recent[s.Value]; !isRecent {
		m.recentBytes += s.size()
	}
	m.recent[s.Value] = s
	delete(m.older, s.Value)
}

func (m *memory) keep(s Sighting) {
	before, isKept := m.kept[s.Value]
	if m.kept == nil {
		m.kept, m.learned = map[string]Sighting{}, map[string][]string{}
	}
	if !isKept {
		if m.keptBytes > maxKeptBytes {
			return
		}
		m.keptBytes += s.size()
	}
	if s.Everywhere && !before.Everywhere {
		for _, f := range formsOf(s.Value) {
			if len(f.text) >= shortestEmbedded {
				m.learned[f.text[:shortestEmbedded]] = append(m.learned[f.text[:shortestEmbedded]], f.text)
			}
		}
	}
	m.kept[s.Value] = s
}

func (m *memory) learnedIn(text string) []supplied {
	var found []supplied
	for i := 0; len(m.learned) > 0 && i+shortestEmbedded <= len(text); i++ {
		for _, form := range m.learned[text[i:i+shortestEmbedded]] {
			if strings.HasPrefix(text[i:], form) {
				found = append(found, supplied{span: span{i, i + len(form)}, grade: distinct})
			}
		}
	}
	return found
}

// renamedIn finds known secrets under a name in brackets, which a probe may have rewritten.
func (m *memory) renamedIn(text string) []supplied {
	var found []supplied
	for at := range len(text) {
		if !strings.HasSuffix(text[:at], "]=") {
			continue
		}
		value := span{at, valueEnd(text, at, 0)}
		if _, known := m.lookUp(text[value.start:value.end]); known {
			found = append(found, supplied{span: value})
		}
	}
	return found
}

// Observe teaches r the secrets in a reply. page is its address if a GET of that would show them again, and otherwise "".
func (r *Redactor) Observe(page string, header http.Header, body []byte) {
	seen := SightingsIn(header, body)
	if len(seen) == 0 {
		return
	}
	address := unescape(page).text
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, s := range seen {
		if !strings.Contains(address, s.Value) {
			s.Page = page
		}
		r.memory.note(s)
	}
}

// Keep has r remember the secrets in the texts of a request, with their origins, until the scan ends.
func (r *Redactor) Keep(texts ...string) {
	var seen []Sighting
	for _, text := range texts {
		seen = appendSightings(seen, text)
	}
	r.keep(seen)
}

// KeepField is Keep for a field whose value is known exactly, whatever characters it has.
func (r *Redactor) KeepField(name, value string) {
	if len(value) < shortestEmbedded || len(value) > longestValue || !strings.ContainsAny(value, " \"'`<>&;,(){}[]|?\\=:") {
		return // Keep finds all of it.
	}
	if meaningOf(name) >= surelySecret && !ownText.MatchString(value) && !strings.Contains(value, "://") {
		r.keep([]Sighting{{Value: unescape(value).text, Origin: Origin{Label: digestOf(name)}, Everywhere: true}})
	}
}

// Learn teaches r a value that a check found to be one of the target's secrets.
func (r *Redactor) Learn(value string) { r.keep([]Sighting{{Value: value, Everywhere: true}}) }

// Spare leaves readable the last segment of an address that leads only to something of the scan's own, such as a file that it uploaded.
func (r *Redactor) Spare(address string) {
	address, _, _ = strings.Cut(address, "?")
	seen := appendSightings(nil, address[max(0, strings.LastIndexByte(address, '/')):])
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, s := range seen {
		if _, isTheTargets := r.memory.kept[s.Value]; !isTheTargets {
			r.memory.spare(s.Value)
		}
	}
}

func (m *memory) spare(value string) {
	if m.spared == nil {
		m.spared = map[string]bool{}
	}
	if len(m.spared) < mostSpared {
		m.spared[value] = true
	}
}

// Recall teaches r a secret that an earlier scan found, as a request spells it.
func (r *Redactor) Recall(written string, origin Origin) {
	value := unescape(written).text
	if origin.Digest != "" {
		origin.Digest = digestOf(value)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.memory.note(Sighting{value, origin, origin.Digest == "" && gradeOf(value, surelySecret) == distinct})
}

func (r *Redactor) keep(seen []Sighting) {
	if len(seen) == 0 {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, s := range seen {
		if first, known := r.memory.lookUp(s.Value); known {
			first.Everywhere = first.Everywhere || s.Everywhere
			r.memory.keep(first)
		} else if s.Everywhere || s.Digest != "" {
			r.memory.keep(s)
		}
	}
}

// Sightings lists the secrets that r knows from the target, or from the scan's own address, description and logins.
func (r *Redactor) Sightings() []Sighting {
	r.mu.RLock()
	defer r.mu.RUnlock()
	all := sorted(r.memory.kept, r.memory.older, r.memory.recent)
	for i := range r.passwords {
		all = append(all, r.passwordSighting(i))
	}
	return all
}

func sorted(sets ...map[string]Sighting) []Sighting {
	var all []Sighting
	for _, set := range sets {
		all = slices.AppendSeq(all, maps.Values(set))
	}
	slices.SortFunc(all, func(a, b Sighting) int { return cmp.Compare(a.Value, b.Value) })
	return all
}

// Saved is what a later step of the scan must know of what a Redactor learned. It holds secrets, and must be sealed.
type Saved struct {
	Sightings      []Sighting `json:"sightings,omitempty"`
	Spared         []string   `json:"spared,omitempty"`
	PasswordFields []string   `json:"password_fields,omitempty"`
}

// Save gives what Restore needs.
func (r *Redactor) Save() Saved {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return Saved{sorted(r.memory.kept), slices.Sorted(maps.Keys(r.memory.spared)), slices.Clone(r.passwordFields)}
}

// Restore takes in what an earlier step learned.
func (r *Redactor) Restore(saved Saved) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, s := range saved.Sightings {
		r.memory.keep(s)
	}
	for _, value := range saved.Spared {
		r.memory.spare(value)
	}
	r.passwordFields = saved.PasswordFields
}
