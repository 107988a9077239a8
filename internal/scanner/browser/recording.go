package browser

import (
	"context"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/gate"
)

// Recorder shows a person the page at address, and gives what they did there once they close its window.
// As in a job, the page has no way to the network but g.
type Recorder func(ctx context.Context, g *gate.Gate, address string) ([]Gesture, error)

// Gesture is one thing that a person did. A fill comes with each key, and its Value is all that the field then held, unredacted.
type Gesture struct {
	spec.BrowserStep
	// Masked is set for a field that hides what is typed, or did so before.
	Masked bool `json:"masked"`
	// Asks is what the field seems to ask for, if that is a user name or a one-time code.
	Asks spec.Credential `json:"asks"`
}
