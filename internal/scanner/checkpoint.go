package scanner

import (
	"encoding/json"
	"fmt"
	"time"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/auth/monitor"
	"assay/internal/scanner/check"
	"assay/internal/scanner/crawl"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/gate/session"
	"assay/internal/scanner/portscan"
	"assay/internal/scanner/records"
)

// checkpointVersion changes with the meaning of anything in a checkpoint,
// including the order of discovery's tasks.
const checkpointVersion = 1

type checkpoint struct {
	Version int              `json:"version"`
	Ledger  gate.Ledger      `json:"ledger"`
	Cookies []session.Cookie `json:"cookies"`
	Grant   session.Grant    `json:"grant,omitzero"`
	Login   monitor.State    `json:"login"`
	// Others holds the same of the further users, by name.
	Others map[string]savedUser `json:"others,omitempty"`
	// Records is what is known of those that the scan created.
	Records map[string]records.Form `json:"records,omitempty"`
	State   state                   `json:"state"`
	Agents  json.RawMessage         `json:"agents,omitempty"`
}

type savedUser struct {
	Session session.Saved `json:"session"`
	Login   monitor.State `json:"login"`
}

// state changes only when a unit of work commits, so it is always consistent.
type state struct {
	// Phase is the one that ran last, and Finished counts those that are over.
	Phase    spec.Phase    `json:"phase"`
	Finished int           `json:"finished"`
	Elapsed  time.Duration `json:"elapsed"`
	Failure  string        `json:"failure,omitempty"`
	// Warnings are those that the finished phases left.
	Warnings []outcome.Warning `json:"warnings"`

	// Opening is set until the users have logged in and the crawls have their first visits.
	Opening bool `json:"opening,omitempty"`
	// Descriptions are the API descriptions that were imported.
	Descriptions []outcome.Description `json:"descriptions,omitempty"`
	// Undescribed is set when a scan of type api found none, and follows links instead.
	Undescribed bool `json:"undescribed,omitempty"`
	// Ports are those still to be tried, and Services what answered on the others.
	Ports    []uint16           `json:"ports,omitempty"`
	Services []portscan.Service `json:"services,omitempty"`
	// OtherCrawls are those of the further users, by name.
	OtherCrawls map[string]*crawl.State `json:"other_crawls,omitempty"`
	// Sightings has an entry for each of Routes, in a scan with several users.
	Sightings [][]check.Seen `json:"sightings,omitempty"`
	// Notes are those of the finished crawls.
	Notes crawl.Notes `json:"notes,omitzero"`

	// Filled has the routes that were sent with test data, or nil where that did not work. DataUsed names the data that did.
	Filled   map[string]*crawl.Route `json:"filled,omitempty"`
	DataUsed map[string]bool         `json:"data_used,omitempty"`

	// Crawl gives way to Routes and Technologies when reconnaissance ends.
	Crawl        *crawl.State  `json:"crawl,omitempty"`
	Routes       []crawl.Route `json:"routes"`
	Technologies []string      `json:"technologies"`
	// Sites are the addresses at which whole origins are checked.
	Sites []string `json:"sites"`

	// TasksDone has a bit for each of discovery's tasks.
	TasksDone bitset `json:"tasks_done"`
	// PartsDone has the checks' own parts, by check and name.
	PartsDone map[string]bool `json:"parts_done,omitempty"`
	// Late has the tasks and parts that the target did not answer in time.
	Late       map[string]bool            `json:"late,omitempty"`
	Tallies    map[string]tally           `json:"tallies"`
	Firewall   firewall                   `json:"firewall"`
	Candidates map[string]check.Candidate `json:"candidates"`
	Matrix     []outcome.Access           `json:"matrix,omitempty"`
	// Landmarks are by origin.
	Landmarks map[string][]landmark `json:"landmarks"`

	// Replayed counts the candidates that validation has decided and removed.
	Replayed int               `json:"replayed"`
	Findings []outcome.Finding `json:"findings"`
	Leads    []outcome.Lead    `json:"leads"`
	// Undecided are the candidates whose proofs could not be replayed.
	Undecided []check.Identity `json:"undecided,omitempty"`
	Retests   []outcome.Retest `json:"retests,omitempty"`
}

// Checkpoint returns what Open needs to resume the scan. Work in flight is
// left out, and is done again. It may hold cookies and tokens that the target
// issued, so it must be sealed; it holds none of the scan's given secrets.
func (s *Scan) Checkpoint() ([]byte, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	own := s.users[0].save()
	saved := checkpoint{
		Version: checkpointVersion, Ledger: s.gate.Ledger(), Cookies: own.Session.Cookies, Grant: own.Session.Grant,
		Login: own.Login, Others: map[string]savedUser{}, State: s.state, Records: s.records.Forms(),
	}
	for _, u := range s.users[1:] {
		saved.Others[u.name] = u.save()
	}
	saved.State.Elapsed = s.elapsed()
	var err error
	if saved.Agents, err = s.team.Save(); err != nil {
		return nil, err
	}
	return json.Marshal(saved)
}

func readCheckpoint(data []byte) (checkpoint, error) {
	saved := checkpoint{State: state{
		Phase: spec.Reconnaissance, Tallies: map[string]tally{}, Candidates: map[string]check.Candidate{},
		Landmarks: map[string][]landmark{}, PartsDone: map[string]bool{}, Late: map[string]bool{},
		Filled: map[string]*crawl.Route{}, DataUsed: map[string]bool{},
	}}
	if len(data) == 0 {
		return saved, nil
	}
	var format struct {
		Version int `json:"version"`
	}
	if err := json.Unmarshal(data, &format); err != nil {
		return saved, fmt.Errorf("engine: reading the checkpoint: %w", err)
	}
	if format.Version != checkpointVersion {
		return saved, fmt.Errorf("engine: the checkpoint has format version %d, and this version reads only %d", format.Version, checkpointVersion)
	}
	if err := json.Unmarshal(data, &saved); err != nil {
		return saved, fmt.Errorf("engine: reading the checkpoint: %w", err)
	}
	return saved, nil
}

type bitset []byte

func (b bitset) has(i int) bool { return i/8 < len(b) && b[i/8]&(1<<(i%8)) != 0 }

func (b *bitset) set(i int) {
	for len(*b) <= i/8 {
		*b = append(*b, 0)
	}
	(*b)[i/8] |= 1 << (i % 8)
}

func (b bitset) clear(i int) {
	if b.has(i) {
		b[i/8] &^= 1 << (i % 8)
	}
}
