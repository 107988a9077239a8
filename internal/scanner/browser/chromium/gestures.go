package chromium

import (
	"encoding/json"
	"slices"
	"sync"

	"github.com/chromedp/cdproto/runtime"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/browser"
)

const (
	// gestureBinding switches page/gestures.js on.
	gestureBinding = bindingName + "Gesture"
	maxGestures    = 10_000
)

// unrecordable explains the problems that page/gestures.js reports.
var unrecordable = map[string]failure{
	"frame":  "the login is in a frame of another origin, where steps cannot be taken: give that frame's address as login_url",
	"keypad": "the password is entered on a keypad in the page, and the steps would give it away",
	"field":  "something was entered in a control that steps cannot fill",
}

// gestures collects what a person does in a tab.
type gestures struct {
	mu      sync.Mutex
	list    []browser.Gesture
	problem failure
}

// observe gets the tab's events in order. A page can forge a gesture.
func (g *gestures) observe(event any) {
	var report struct {
		browser.Gesture
		Problem string `json:"problem"`
	}
	called, ok := event.(*runtime.EventBindingCalled)
	if !ok || called.Name != gestureBinding || json.Unmarshal([]byte(called.Payload), &report) != nil {
		return
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	switch problem, known := unrecordable[report.Problem]; {
	case known:
		g.problem = problem
	case !slices.Contains(spec.StepActions, report.Action):
	case len(g.list) == maxGestures:
		g.problem = errEndlessLogin
	default:
		g.list = append(g.list, report.Gesture)
	}
}

func (g *gestures) read() ([]browser.Gesture, failure) {
	g.mu.Lock()
	defer g.mu.Unlock()
	return slices.Clone(g.list), g.problem
}
