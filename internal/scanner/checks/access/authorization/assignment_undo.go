package authorization

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"assay/internal/scanner/check"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
)

const (
	noDeletion check.Skipped = "A new record was not sent with a flag such as approved, since no request was found " +
		"that would delete it at once. Test it by hand."
	stillSet = "The scan's record may still have the value: delete it by hand."
)

// undoSender lets the requests that follow a write pass a spent budget, since they undo it.
type undoSender struct {
	gate.Sender
	wrote bool
}

func (s *undoSender) Send(ctx context.Context, req endpoint.Request) (*endpoint.Response, error) {
	req.Undoes = s.wrote
	reply, err := s.Sender.Send(ctx, req)
	if _, isHeld := errors.AsType[*gate.RefusedError](err); req.Method != http.MethodGet && !isHeld && !errors.Is(err, gate.ErrBudgetSpent) {
		s.wrote = true
	}
	return reply, err
}

// unstoppable gives a context that outlasts a stop of the scan for a short while.
func unstoppable(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), undoTimeout)
}

// assignment is what became of a member that a probe sent.
type assignment struct {
	probe check.Exchange
	// now is the member's value as it was read back.
	now string
	// remains is set when the record may still have that value.
	remains bool
}

// explain adds to an error that the probe was not undone.
func (a assignment) explain(err error) error {
	if skipped, isSkipped := errors.AsType[check.Skipped](err); isSkipped && a.remains {
		return skipped + " " + stillSet
	} else if err != nil && a.remains {
		return fmt.Errorf("%w. %s", err, stillSet)
	}
	return err
}
