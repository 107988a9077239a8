package oracle

import (
	"regexp"
	"strconv"
	"strings"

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

// Computed is the proof by a calculation: the value that probe makes of one brings back its result, and the
// value that control makes does not. Each gets its own numbers, since a page may keep what it was sent.
func Computed(fresh func() Calculation, probe, control func(Calculation) string) Differential {
	first, second := fresh(), fresh()
	return Differential{
		Probe: probe(first), InProbe: first.ResultIn,
		Control: control(second), InControl: second.ResultIn,
		Doubt: "The page also computes numbers that are not written as code.",
	}
}
