// Package problem is the one error type that callers of the service see. Any
// other error is an internal fault, whose text stays in the log.
package problem

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"assay/internal/platform/lists"
)

// Code classifies a problem for programs.
type Code string

// The codes.
const (
	Validation          Code = "VALIDATION_ERROR"
	InvalidTarget       Code = "INVALID_TARGET"
	InvalidState        Code = "INVALID_STATE"
	Unauthorized        Code = "UNAUTHORIZED"
	Forbidden           Code = "FORBIDDEN"
	TargetNotAuthorized Code = "TARGET_NOT_AUTHORIZED"
	NotFound            Code = "NOT_FOUND"
	PayloadTooLarge     Code = "PAYLOAD_TOO_LARGE"
	RateLimited         Code = "RATE_LIMITED"
	Internal            Code = "INTERNAL_ERROR"
)

// Error is a refusal that is safe to show.
type Error struct {
	Code    Code    `json:"code" enum:"VALIDATION_ERROR,INVALID_TARGET,INVALID_STATE,UNAUTHORIZED,FORBIDDEN,TARGET_NOT_AUTHORIZED,NOT_FOUND,PAYLOAD_TOO_LARGE,RATE_LIMITED,INTERNAL_ERROR"`
	Message string  `json:"message"`
	Details Details `json:"details"`
}

// Details names what was refused and why.
type Details struct {
	Field  string `json:"field,omitempty"`
	Target string `json:"target,omitempty"`
	Reason string `json:"reason"`
}

func (e *Error) Error() string { return e.Message }

// New makes a problem whose reason is its message.
func New(code Code, format string, args ...any) *Error {
	message := fmt.Sprintf(format, args...)
	return &Error{Code: code, Message: message, Details: Details{Reason: message}}
}

// ErrDiskFull marks the one internal fault whose cause callers are told, since trying again does not help.
var ErrDiskFull = errors.New("the disk is full")

// Shown gives what the caller of a request is told of err. The log has an internal fault's text under requestID.
func Shown(err error, requestID string) *Error {
	if known, ok := errors.AsType[*Error](err); ok {
		return known
	}
	if errors.Is(err, ErrDiskFull) {
		return New(Internal, "the service's disk is full; try again when its operator has made room, and give them the id %s", requestID)
	}
	return New(Internal, "the service failed; try again, and give the operator the id %s if it goes on", requestID)
}

// Invalid makes a validation problem for one field.
func Invalid(field, format string, args ...any) *Error {
	reason := fmt.Sprintf(format, args...)
	return &Error{Code: Validation, Message: field + ": " + reason, Details: Details{Field: field, Reason: reason}}
}

// Missing is the answer both for a record that does not exist and for another account's.
func Missing(kind, id string) *Error {
	return New(NotFound, "there is no %s %q in this account", kind, Excerpt(id))
}

// CodeOf gives the code of err: Internal unless it wraps an *Error.
func CodeOf(err error) Code {
	if known, ok := errors.AsType[*Error](err); ok {
		return known.Code
	}
	return Internal
}

// UnlessMissing gives nil for a NotFound problem, as when a job's subject was deleted meanwhile, and otherwise err.
func UnlessMissing(err error) error {
	if CodeOf(err) == NotFound {
		return nil
	}
	return err
}

// Excerpt shortens a caller's text for use in a message.
func Excerpt(text string) string {
	const most = 120
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "…"
}

// Choose reads one of an enumeration's values, ignoring letter case and outer
// spaces. An empty value gives fallback.
func Choose[T ~string](field string, value, fallback T, allowed []T) (T, error) {
	chosen := T(strings.ToLower(strings.TrimSpace(string(value))))
	if chosen == "" {
		return fallback, nil
	}
	if slices.Contains(allowed, chosen) {
		return chosen, nil
	}
	names := lists.Map(allowed, func(name T) string { return string(name) })
	return "", Invalid(field, "%q is not one of %s", Excerpt(string(value)), strings.Join(names, ", "))
}

// First returns the first of errs that is not nil, so a caller can check
// several fields in a row and report one.
func First(errs ...error) error {
	for _, err := range errs {
		if err != nil {
			return err
		}
	}
	return nil
}

// CheckLabel refuses a one-line text that is longer than most characters or holds control characters.
func CheckLabel(field, text string, most int) error {
	if len([]rune(text)) > most {
		return Invalid(field, "is longer than %d characters", most)
	}
	if strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r >= 0x7f && r < 0xa0 }) {
		return Invalid(field, "contains a control character")
	}
	return nil
}
