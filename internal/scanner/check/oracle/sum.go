package oracle

import (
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
	return strings.NewReplacer("LEFT", strconv.Itoa(c.left), "RIGHT", strconv.Itoa(c.right), "HEX", strconv.FormatInt(int64(c.result), 16)).Replace(pattern)
}

// ResultIn gives the result as the reply writes it, perhaps in groups of digits, or "".
func (c Calculation) ResultIn(reply *endpoint.Response) string {
	digits := strconv.Itoa(c.result)
	return regexp.MustCompile(digits[:2] + `[,.]?` + digits[2:5] + `[,.]?` + digits[5:]).FindString(reply.Text())
}

// Computed shows a flaw when the value that probe makes of a calculation brings
// back its result, and the value that control makes does not. Each gets its own
// numbers, since a page may keep what it was sent.
func Computed(ctx context.Context, env check.Env, claim check.Claim, fresh func() Calculation, probe, control func(Calculation) string) (check.Attempt, error) {
	asked := fresh()
	exchange, err := env.Send(ctx, claim.Probe(probe(asked)))
	if err != nil {
		return check.Attempt{}, err
	}
	attempt := check.Attempt{Probe: exchange, Evidence: asked.ResultIn(exchange.Reply), Excerpt: check.EvidenceOnly}
	if attempt.Evidence == "" {
		return attempt, nil
	}
	asked = fresh()
	plain, err := env.Send(ctx, claim.Probe(control(asked)))
	if err != nil {
		return check.Attempt{}, err
	}
	if attempt.Control, attempt.Shown = &plain, asked.ResultIn(plain.Reply) == ""; !attempt.Shown {
		attempt.Doubt = "The page also computes numbers that are not written as code."
	}
	return attempt, nil
}
