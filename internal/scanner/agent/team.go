// Package agent runs a model in a loop with tools. The model chooses what to
// try. It never decides what is true, and its tools reach nothing but the gate.
package agent

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"
	"time"

	"assay/internal/platform/model"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check"
	"assay/internal/scanner/crawl"
	"assay/internal/scanner/redact"
)

// Config is what a scan's agents share.
type Config struct {
	// Model may be nil, when the team only reports what earlier steps did. Allowance may be nil.
	Model     model.Model
	Allowance model.Allowance
	Mode      spec.Mode
	// Budget is the scan's, in tokens, and Spent what is known to be used of it.
	Budget, Spent int
	Plan          spec.Plan
	// Rules, Confirmed and Rejected are as in spec.Scan.
	Rules, Confirmed, Rejected []spec.Rule
	Redactor                   *redact.Redactor
}

// Team is the agents of one scan. It is safe for concurrent use.
type Team struct {
	cfg Config
	// pause is the first wait after a call that may be made again.
	pause time.Duration

	mu    sync.Mutex
	state state
}

type state struct {
	Runs  []*run             `json:"runs,omitempty"`
	Usage outcome.ModelUsage `json:"usage"`
	// Halt is why no agent may call the model again.
	Halt string `json:"halt,omitempty"`
	// Window is the most bytes that a conversation may have. It shrinks when the provider says so.
	Window int `json:"window"`
	// Requested has the key of each route that has answered an agent.
	Requested map[string]bool `json:"requested"`
	// Guesses counts the requests that could have been failed logins.
	Guesses    int                            `json:"guesses,omitempty"`
	Rules      []*Rule                        `json:"rules,omitempty"`
	Leads      map[string]outcome.Lead        `json:"leads"`
	Advice     map[string]outcome.ModelAdvice `json:"advice"`
	Transcript transcript                     `json:"transcript"`
}

// run is one agent's conversation. Its Messages are dropped when it ends.
type run struct {
	outcome.AgentRun
	Messages []model.Message `json:"messages,omitempty"`
	// Results are those of the last message's calls so far.
	Results []model.Result `json:"results,omitempty"`
	// Dropped counts that message's calls that were too many for one turn.
	Dropped int `json:"dropped,omitempty"`
	// Discarded counts the useless turns in a row, and Repeats the turns that equal the one before.
	Discarded int    `json:"strikes,omitempty"`
	Repeats   int    `json:"repeats,omitempty"`
	LastTurn  string `json:"last_turn,omitempty"`
}

// Open makes a team, or resumes it from what Save gave.
func Open(cfg Config, saved json.RawMessage) (*Team, error) {
	t := &Team{cfg: cfg, pause: time.Second, state: state{
		Window: largestWindow, Requested: map[string]bool{},
		Leads: map[string]outcome.Lead{}, Advice: map[string]outcome.ModelAdvice{},
	}}
	if len(saved) > 0 {
		if err := json.Unmarshal(saved, &t.state); err != nil {
			return nil, fmt.Errorf("reading the agents' state: %w", err)
		}
	}
	t.state.Usage.TotalTokens = max(t.state.Usage.TotalTokens, cfg.Spent)
	t.addGivenRules()
	return t, nil
}

// Save gives the team's state. Tokens that are reserved count as used in it.
func (t *Team) Save() (json.RawMessage, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return json.Marshal(t.state)
}

// Workspace is what an agent works with. Nothing may change it while an action runs.
type Workspace struct {
	// Env is that of the scan's own user, with a Survey.
	Env check.Env
	// Checks are the built-in ones that this scan can run.
	Checks       []check.Check
	Technologies []string
	// Fetcher is set while the crawl can still take in pages.
	Fetcher *crawl.Fetcher
	// Leads are the scan's, and Suspected the ids of the checks that have candidates.
	Leads     []outcome.Lead
	Suspected []string
}

// Additions are what an action adds to the scan.
type Additions struct {
	Candidates []check.Candidate
	Proposals  []check.Proposal
	Pages      []crawl.Page
}

// Action is an agent's next piece of work: one call of the model, or of a tool.
type Action struct {
	// UsesTarget is set for a tool, which must run with nothing beside it.
	UsesTarget bool
	// Run fails only when it is interrupted, and the action is then still pending. Commit records it.
	Run func(ctx context.Context) (commit func() Additions, err error)
}

// Next gives an agent's next action, or false when it has ended or has nothing to do.
func (t *Team) Next(role Role, workspace Workspace) (Action, bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	r := t.runOf(role)
	if r == nil {
		task := t.brief(role, workspace)
		if task == "" {
			return Action{}, false
		}
		r = &run{AgentRun: outcome.AgentRun{Name: string(role), Status: outcome.AgentsRunning},
			Messages: []model.Message{{Role: model.User, Text: task}}}
		t.state.Runs = append(t.state.Runs, r)
		t.record(r, "task", "", task)
	}
	switch {
	case r.Status != outcome.AgentsRunning:
	case r.Messages[len(r.Messages)-1].Role == model.Assistant:
		return t.useTool(r, workspace), true
	case t.state.Halt != "":
		t.stop(r, t.state.Halt)
	case r.Calls >= mostCalls(t.cfg.Mode):
		t.stop(r, fmt.Sprintf("It reached this mode's limit of %d calls of the model. Use a deeper mode, or narrow the focus.", r.Calls))
	default:
		return t.callModel(r, workspace), true
	}
	return Action{}, false
}

// Stop ends an agent that is under way, with a reason in whole sentences.
func (t *Team) Stop(role Role, reason string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if r := t.runOf(role); r != nil && r.Status == outcome.AgentsRunning {
		t.stop(r, reason)
	}
}

func (t *Team) runOf(role Role) *run {
	r, _ := check.Find(t.state.Runs, func(r *run) bool { return r.Name == string(role) })
	return r
}

func (t *Team) stop(r *run, reason string) {
	t.record(r, "note", "", reason)
	r.end(outcome.AgentsStopped, reason)
}

func (r *run) end(status outcome.AgentStatus, reason string) {
	r.Status, r.Reason = status, reason
	*r = run{AgentRun: r.AgentRun}
}
