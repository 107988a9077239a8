// Package gate is the scanner's only way to a target. It enforces scope, the
// write policy, pace and budgets, adds credentials, and bounds every reply.
package gate

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"regexp"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanner/endpoint"
)

// Sender sends one request. It never follows a redirect.
//
// An error is a *RefusedError, ErrBudgetSpent, ErrThrottled, ErrNoToken, health.ErrAway,
// the context's error, or a network failure. None of them says anything about a flaw.
type Sender interface {
	Send(ctx context.Context, req endpoint.Request) (*endpoint.Response, error)
}

// Rule names the safety rule behind a refusal.
type Rule string

// The rules that can refuse a request.
const (
	RuleAddress Rule = "address"
	RuleScope   Rule = "scope"
	RuleWrites  Rule = "writes"
)

// RefusedError says that a request was not sent, and why.
type RefusedError struct {
	Rule   Rule
	Reason string
	// AllowWrite is the entry of allow_writes that would let the request be sent, or "".
	AllowWrite string
	// Unproven is as in Judgement.
	Unproven bool

	liftable bool
	// wouldSend is the effect of a request that only a dry run holds.
	wouldSend outcome.Effect
}

// IsUnproven may be asked of a nil error.
func (e *RefusedError) IsUnproven() bool { return e != nil && e.Unproven }

func (e *RefusedError) Error() string { return "not sent: " + e.Reason }

var (
	// ErrBudgetSpent says that the requests or time allowed so far are used up.
	ErrBudgetSpent = errors.New("the scan's budget is spent")
	// ErrThrottled says that the target still answered 429 after backing off.
	ErrThrottled = errors.New("the target kept answering 429 Too Many Requests")
)

// Interruption gives the reason if no request can be sent for now, because ctx has ended
// or err says that the budget is spent. For any other error it gives nil.
func Interruption(ctx context.Context, err error) error {
	if errors.Is(err, ErrBudgetSpent) && ctx.Err() == nil {
		return err
	}
	return context.Cause(ctx)
}

// MarkerPrefix begins every scan's marker.
const MarkerPrefix = "assay"

// AnyMarker matches the marker of any scan, with any fresh ending.
var AnyMarker = regexp.MustCompile(MarkerPrefix + `[0-9a-f]{6,}`)

// Marker is the text that a scan's written values carry. It is lower-case
// letters and digits, so it survives validation and every encoding.
func Marker(scanID string) string {
	sum := sha256.Sum256([]byte(scanID))
	return MarkerPrefix + hex.EncodeToString(sum[:3])
}
