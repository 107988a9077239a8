// Package gate is the engine's only way to a target. It enforces scope, the
// write policy, pace and budgets, adds credentials, and bounds every reply.
package gate

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"net/http"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanner/page/formtoken"
)

// Sender sends one request. It never follows a redirect.
//
// An error is a *RefusedError, ErrBudgetSpent, ErrThrottled, ErrNoToken, the
// context's error, or a network failure. None of them says anything about a flaw.
type Sender interface {
	Send(ctx context.Context, req Request) (*Response, error)
}

// Request is sent as written: its path is neither cleaned nor re-encoded, and
// only bytes that cannot stand in a request line are escaped. It holds no
// credentials. A Cookie header is merged with the session's cookies.
type Request struct {
	Method string
	URL    string
	Header http.Header
	Body   []byte
	// Label is the text of the link or button, which the write policy reads.
	Label string
	// Control is what the page shows of that link or button.
	Control Control
	// OwnRecord is set by the clean-up, which has found that the request shows or removes a record of the scan's.
	OwnRecord bool
	// Anonymous omits authentication and acquired cookies, but not the scan's headers.
	Anonymous bool
	// Fresh omits only acquired cookies, so that the target sets them again.
	Fresh bool
	// Probe marks a request made up by a check. Cookies in its reply are not kept.
	Probe bool
	// Forged leaves out the anti-forgery header, which another site could not send.
	Forged bool
	// KeepsCredentials is set by a check that repeats the user's present e-mail address, and sends no password.
	KeepsCredentials bool
	// Large raises the limit on the reply from MaxBodyBytes to MaxLargeBytes, for scripts and API descriptions.
	Large bool
	// Original is the request that a probe was derived from. The write policy
	// judges both, so that replacing a value cannot disguise a refused action.
	Original *Request
	// Token is set when URL, Header or Body holds placeholders for anti-forgery tokens.
	// The gate reads the form's page first, and sends the tokens that it has then.
	Token *formtoken.Source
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

// Marker is the text that a scan's written values carry. It is lower-case
// letters and digits, so it survives validation and every encoding.
func Marker(scanID string) string {
	sum := sha256.Sum256([]byte(scanID))
	return "assay" + hex.EncodeToString(sum[:3])
}
