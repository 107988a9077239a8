package oracle

import (
	"cmp"
	"context"
	"regexp"
	"strconv"
	"strings"

	"assay/internal/scanner/check"
	"assay/internal/scanner/endpoint"
)

// Calculation is arithmetic whose result, of eight digits, no page holds by chance.
type Calculation struct{ left, right, result int }

// NewSum gives a fresh addition.
func NewSum() Calculation {
	left, right := between(10_000_000, 40_000_000), between(10_000_000, 40_000_000)
	return Calculation{left, right, left + right}
}

// NewProduct gives a fresh multiplication.
func NewProduct() Calculation {
	left, right := between(3_200, 9_999), between(3_200, 9_999)
	return Calculation{left, right, left * right}
}

// In writes the operands for LEFT and RIGHT in pattern, and the result in hexadecimal for HEX.
func (c Calculation) In(pattern string) string {
	hex := strconv.FormatInt(int64(c.result), 16)
	return strings.NewReplacer("LEFT", strconv.Itoa(c.left), "RIGHT", strconv.Itoa(c.right), "HEX", hex).Replace(pattern)
}

// ResultIn gives the result as the reply writes it, perhaps in groups of digits, or "".
func (c Calculation) ResultIn(reply *endpoint.Response) string {
	digits := strconv.Itoa(c.result)
	return regexp.MustCompile(digits[:2] + `[,.]?` + digits[2:5] + `[,.]?` + digits[5:]).FindString(reply.Text())
}

// Echoes is the proof by a calculation whose result comes back.
type Echoes struct {
	// Name is that of its kind, and Detail says what the probe and the control do.
	Name, Detail string
	Fresh        func() Calculation
	// Payloads calculate with LEFT and RIGHT. Control has the same numbers where nothing runs them, unless a payload has its own.
	Payloads Payloads
	Control  string
}

// Kind gives the kind of proof.
func (e Echoes) Kind() check.Kind { return check.Kind{Name: e.Name, Version: 1, Try: e.try} }

// Search costs one request for each payload that gives no result.
func (e Echoes) Search(ctx context.Context, env check.Env, checkID string, s *check.Screening, signs ...Sign) ([]check.Candidate, error) {
	return e.Payloads.search(ctx, env, checkID, e.Kind(), s, signs)
}

// try gives the control its own numbers, since a page may keep what it was sent.
func (e Echoes) try(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
	p, known := e.Payloads.Find(claim.Technique)
	if !known {
		return check.Attempt{}, claim.UnknownTechnique()
	}
	first, second := e.Fresh(), e.Fresh()
	attempt, err := Differential{
		Probe: Fill(first.In(p.Pattern), env, claim), InProbe: first.ResultIn,
		Control: Fill(second.In(cmp.Or(p.Control, e.Control)), env, claim), InControl: second.ResultIn,
		Doubt: "The page also computes numbers that are not written as code.",
	}.Try(ctx, env, claim)
	attempt.Detail = e.Detail
	return attempt, err
}
