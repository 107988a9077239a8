package outcome

// AgentStatus says how far agents got.
type AgentStatus string

// The agent statuses.
const (
	AgentsOff      AgentStatus = "off"
	AgentsRunning  AgentStatus = "running"
	AgentsFinished AgentStatus = "finished"
	// AgentsStopped means that work was left undone, for the reason given.
	AgentsStopped AgentStatus = "stopped"
)

// Agents is the coverage of the work that a model did.
type Agents struct {
	Status AgentStatus `json:"status" enum:"off,running,finished,stopped"`
	Reason string      `json:"reason" doc:"Why agents were off or stopped early, with the remedy."`
	Runs   []AgentRun  `json:"runs"`
}

// AgentRun is how one agent fared.
type AgentRun struct {
	Name      string      `json:"name"`
	Status    AgentStatus `json:"status" enum:"running,finished,stopped"`
	Reason    string      `json:"reason"`
	Calls     int         `json:"calls" doc:"Calls of the model."`
	Proposals int         `json:"proposals" doc:"Proofs that it proposed, whatever came of them."`
}

// ModelUsage counts what a scan asked of its model.
type ModelUsage struct {
	Model        string `json:"model" doc:"Empty when agents were off."`
	Calls        int    `json:"calls"`
	InputTokens  int    `json:"input_tokens" doc:"Without the cached ones."`
	CachedTokens int    `json:"cached_tokens" doc:"Input that was read from or written to the provider's cache."`
	OutputTokens int    `json:"output_tokens"`
	TotalTokens  int    `json:"total_tokens" doc:"What counts against the budgets. It includes estimates for calls whose usage is unknown."`
	Budget       int    `json:"budget"`
}

// Turn is one entry of a scan's transcript.
type Turn struct {
	Agent string `json:"agent"`
	Kind  string `json:"kind" enum:"task,model,call,result,note" doc:"The agent's task, the model's words, its call of a tool, the tool's result, or a note of the scanner's."`
	Tool  string `json:"tool,omitempty"`
	Text  string `json:"text"`
}

// NotApplied is a part of the instructions that had no effect on the scan.
type NotApplied struct {
	Text   string `json:"text"`
	Reason string `json:"reason"`
}

// ModelAdvice is text that a model tailored to the application. Nothing has checked it.
type ModelAdvice struct {
	WrittenBy   string `json:"written_by" doc:"The model."`
	Impact      string `json:"impact"`
	Remediation string `json:"remediation"`
}
