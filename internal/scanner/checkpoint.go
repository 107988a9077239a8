package scanner

import (
	"encoding/json"
	"fmt"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/auth/monitor"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/gate/session"
	"assay/internal/scanner/memory"
	"assay/internal/scanner/phase"
	"assay/internal/scanner/phase/discover"
	"assay/internal/scanner/phase/recon"
	"assay/internal/scanner/phase/validate"
	"assay/internal/scanner/records"
	"assay/internal/scanner/redact"
)

// checkpointVersion changes with the meaning of anything in a checkpoint,
// including the order of discovery's tasks.
const checkpointVersion = 1

type checkpoint struct {
	Version int              `json:"version"`
	Ledger  gate.Activity    `json:"ledger"`
	Cookies []session.Cookie `json:"cookies"`
	Grant   session.Grant    `json:"grant,omitzero"`
	Login   monitor.State    `json:"login"`
	// Others holds the same of the further users, by name.
	Others map[string]phase.SavedUser `json:"others,omitempty"`
	// Records is what is known of those that the scan created.
	Records map[string]records.Form `json:"records,omitempty"`
	// Secrets are the target's own that requests need, with their origins.
	Secrets redact.Saved    `json:"secrets,omitzero"`
	State   state           `json:"state"`
	Agents  json.RawMessage `json:"agents,omitempty"`
}

// state changes only when a unit of work commits, so it is always consistent. Its parts are stored as one object.
type state struct {
	phase.Status
	reconState
	discoveryState
	validationState
}

// Embedded fields need names of their own.
type (
	reconState      = recon.State
	discoveryState  = discover.State
	validationState = validate.State
)

// Checkpoint returns what Open needs to resume the scan. Work in flight is
// left out, and is done again. It may hold cookies and tokens that the target
// issued, and what a test user's profile showed, so it must be sealed; it holds no other of the scan's given secrets.
func (s *Scan) Checkpoint() ([]byte, error) {
	s.runner.Lock()
	defer s.runner.Unlock()
	own := s.target.Users[0].Save()
	saved := checkpoint{
		Version: checkpointVersion,
		Ledger:  s.target.Gate.Activity(),
		Cookies: own.Session.Cookies,
		Grant:   own.Session.Grant,
		Login:   own.Login,
		Others:  map[string]phase.SavedUser{},
		Records: s.target.Records.Forms(),
		Secrets: s.target.Gate.Redactor().Save(),
		State:   s.state,
	}
	for _, u := range s.target.Users[1:] {
		saved.Others[u.Name] = u.Save()
	}
	saved.State.Elapsed = s.runner.Elapsed()
	var err error
	if saved.Agents, err = s.team.Save(); err != nil {
		return nil, err
	}
	return json.Marshal(saved)
}

// ReserveForSnapshot waits for the memory that it takes to encode and store the checkpoint and the
// results, and gives the function that returns it. Until then the caller must do nothing else.
func (s *Scan) ReserveForSnapshot() (release func()) {
	s.runner.Lock()
	bytes := s.recon.Bytes()
	s.runner.Unlock()
	const copies = 6
	return memory.ParseNow(copies * bytes)
}

func readCheckpoint(data []byte) (checkpoint, error) {
	saved := checkpoint{State: state{
		Status: phase.Status{Phase: spec.Reconnaissance}, reconState: recon.NewState(), discoveryState: discover.NewState(),
	}}
	if len(data) == 0 {
		return saved, nil
	}
	defer memory.ParseNow(3 * len(data))()
	var format struct {
		Version int `json:"version"`
	}
	if err := json.Unmarshal(data, &format); err != nil {
		return saved, fmt.Errorf("scanner: reading the checkpoint: %w", err)
	}
	if format.Version != checkpointVersion {
		return saved,
			fmt.Errorf("scanner: the checkpoint has format version %d, and this version reads only %d", format.Version, checkpointVersion)
	}
	if err := json.Unmarshal(data, &saved); err != nil {
		return saved, fmt.Errorf("scanner: reading the checkpoint: %w", err)
	}
	return saved, nil
}
