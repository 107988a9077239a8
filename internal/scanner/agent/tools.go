package agent

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"assay/internal/platform/model"
	"assay/internal/scanner/check"
	"assay/internal/scanner/endpoint/placeholder"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/page/sanitize"
)

// The tools, as data/tools.json describes them.
const (
	listRoutes   = "list_routes"
	send         = "send"
	browse       = "browse"
	proposeCheck = "propose_check"
	testRule     = "test_rule"
	noteLead     = "note_lead"
	advise       = "advise"
)

const longestResult = 6000

var (
	//go:embed data/tools.json
	toolsFile string
	// requestProperties stands in toolsFile wherever that has the member "REQUEST".
	//go:embed data/request.json
	requestProperties string
)

var allTools = sync.OnceValue(func() []model.Tool {
	members := strings.TrimSpace(requestProperties)
	var tools []model.Tool
	if err := json.Unmarshal([]byte(strings.ReplaceAll(toolsFile, `"REQUEST": {}`, members[1:len(members)-1])), &tools); err != nil {
		panic(err)
	}
	for i, tool := range tools {
		var schema bytes.Buffer
		_ = json.Compact(&schema, tool.Schema) // It has just been parsed.
		tools[i].Schema = schema.Bytes()
	}
	return tools
})

func toolsFor(role Role, workspace Workspace) []model.Tool {
	var tools []model.Tool
	for _, tool := range allTools() {
		if tool.Name == proposeCheck {
			tool.Description += " The checks are: " + strings.Join(proposableIDs(workspace), ", ") + "."
		}
		if slices.Contains(remits[role].tools, tool.Name) && (tool.Name != browse || workspace.Env.Browser != nil) {
			tools = append(tools, tool)
		}
	}
	return tools
}

// toolCall is one call of a tool.
type toolCall struct {
	*Team
	Workspace
	additions Additions
	// proposed is set once a proof has been put forward.
	proposed bool
	// tested is the rule whose test was run, with the result.
	tested *Rule
}

// invalid is the error of a call that the model should not have made as it did.
type invalid struct{ error }

func invalidf(format string, args ...any) error { return invalid{fmt.Errorf(format, args...)} }

func (t *Team) useTool(r *run, workspace Workspace) Action {
	calls := r.Messages[len(r.Messages)-1].Calls
	call, offered := calls[len(r.Results)], toolsFor(Role(r.Name), workspace)
	return Action{UsesTarget: true, Run: func(ctx context.Context) (func() Additions, error) {
		u := &toolCall{Team: t, Workspace: workspace}
		text, err := u.dispatch(ctx, call, offered)
		if stop := gate.Interruption(ctx, err); err != nil && stop != nil {
			return nil, stop
		}
		result := model.Result{CallID: call.ID}
		if err != nil {
			_, result.IsError = errors.AsType[invalid](err)
			text = explain(err)
		}
		result.Text = clip(t.sanitized(text), longestResult)
		return func() Additions {
			t.mu.Lock()
			defer t.mu.Unlock()
			t.record(r, "call", call.Name, string(call.Input))
			t.record(r, "result", call.Name, result.Text)
			if u.proposed {
				r.Proposals++
			}
			if u.tested != nil {
				t.keep(*u.tested)
			}
			if r.Results = append(r.Results, result); len(r.Results) == len(calls) {
				t.closeTurn(r)
			}
			return u.additions
		}, nil
	}}
}

func (t *Team) sanitized(text string) string {
	return sanitize.Text(t.cfg.Redactor, placeholder.Decode(text))
}

func explain(err error) string {
	_, isInvalid := errors.AsType[invalid](err)
	_, skipped := errors.AsType[check.Skipped](err)
	if _, refused := errors.AsType[*gate.RefusedError](err); isInvalid || skipped || refused {
		return err.Error()
	}
	return "The request failed: " + gate.Explain(err).Error()
}

func (u *toolCall) dispatch(ctx context.Context, call model.Call, offered []model.Tool) (string, error) {
	if !slices.ContainsFunc(offered, func(tool model.Tool) bool { return tool.Name == call.Name }) {
		return "", invalidf("you have no tool %.60q", call.Name)
	}
	switch call.Name {
	case listRoutes:
		return with(ctx, call, u.listRoutes)
	case send:
		return with(ctx, call, u.send)
	case browse:
		return with(ctx, call, u.browse)
	case proposeCheck:
		return with(ctx, call, u.proposeCheck)
	case testRule:
		return with(ctx, call, u.testRule)
	case noteLead:
		return with(ctx, call, u.noteLead)
	default:
		return with(ctx, call, u.advise)
	}
}

func with[Input any](ctx context.Context, call model.Call, tool func(context.Context, Input) (string, error)) (string, error) {
	var input Input
	decoder := json.NewDecoder(bytes.NewReader(call.Input))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&input); err != nil {
		return "", invalidf("the input does not fit the tool's schema: %w", err)
	}
	return tool(ctx, input)
}
