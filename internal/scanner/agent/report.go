package agent

import (
	"maps"
	"slices"

	"assay/internal/scanmodel/outcome"
)

const (
	longestEntry       = 16 << 10
	maxTranscriptBytes = 2 << 20
)

type transcript struct {
	Turns []outcome.Turn `json:"turns,omitempty"`
	Bytes int            `json:"bytes"`
}

func (t *Team) record(r *run, kind, tool, text string) {
	log := &t.state.Transcript
	if log.Bytes > maxTranscriptBytes {
		return
	}
	turn := outcome.Turn{Agent: r.Name, Kind: kind, Tool: clip(t.cfg.Redactor.Text(tool), 64),
		Text: clip(t.cfg.Redactor.Text(text), longestEntry)}
	if log.Bytes += len(turn.Text); log.Bytes > maxTranscriptBytes {
		turn = outcome.Turn{Agent: r.Name, Kind: "note", Text: "The transcript is full, and ends here."}
	}
	log.Turns = append(log.Turns, turn)
}

// Transcript lists what has been said and done, redacted.
func (t *Team) Transcript() []outcome.Turn {
	t.mu.Lock()
	defer t.mu.Unlock()
	return append([]outcome.Turn{}, t.state.Transcript.Turns...)
}

// Runs says how each agent that has begun has fared.
func (t *Team) Runs() []outcome.AgentRun {
	t.mu.Lock()
	defer t.mu.Unlock()
	runs := []outcome.AgentRun{}
	for _, r := range t.state.Runs {
		runs = append(runs, r.AgentRun)
	}
	return runs
}

// Usage counts the calls and tokens so far.
func (t *Team) Usage() outcome.ModelUsage {
	t.mu.Lock()
	defer t.mu.Unlock()
	usage := t.state.Usage
	usage.Budget = t.cfg.Budget
	return usage
}

// Leads lists what agents suspected and could not prove.
func (t *Team) Leads() []outcome.Lead {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.leads()
}

func (t *Team) leads() []outcome.Lead {
	var leads []outcome.Lead
	for _, key := range slices.Sorted(maps.Keys(t.state.Leads)) {
		leads = append(leads, t.state.Leads[key])
	}
	return leads
}

// Advice gives what the model wrote for a check's findings, or nil.
func (t *Team) Advice(checkID string) *outcome.ModelAdvice {
	t.mu.Lock()
	defer t.mu.Unlock()
	if advice, written := t.state.Advice[checkID]; written {
		return &advice
	}
	return nil
}
