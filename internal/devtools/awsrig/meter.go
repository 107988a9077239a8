//go:build unix

package awsrig

import (
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"
)

// Usage counts what the functions did that AWS bills, by names such as
// dynamodb:GetItem, dynamodb:WriteUnits or lambda:GBSeconds.
type Usage map[string]float64

// Since gives what was used after an earlier reading.
func (u Usage) Since(earlier Usage) Usage {
	used := Usage{}
	for name, amount := range u {
		if amount > earlier[name] {
			used[name] = amount - earlier[name]
		}
	}
	return used
}

type meter struct {
	mu         sync.Mutex
	usage      Usage
	violations []string
}

// Usage reads the meter.
func (r *Rig) Usage() Usage {
	r.meter.mu.Lock()
	defer r.meter.mu.Unlock()
	return maps.Clone(r.meter.usage)
}

// TakeViolations returns, and forgets, the calls that a role did not grant.
func (r *Rig) TakeViolations() []string {
	r.meter.mu.Lock()
	defer r.meter.mu.Unlock()
	taken := r.meter.violations
	r.meter.violations = nil
	return slices.Compact(taken)
}

func (m *meter) violation(text string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.violations = append(m.violations, text)
}

func (m *meter) add(name string, amount float64) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.usage[name] += amount
}

func (m *meter) invoked(function string, megabytes int, took time.Duration) {
	m.add("lambda:Invocations", 1)
	m.add("lambda:"+function, 1)
	m.add("lambda:GBSeconds", float64(megabytes)/1024*took.Seconds())
}

func (m *meter) called(function, service string, request *http.Request, body, reply []byte) {
	switch service {
	case "lambda": // counted when it runs
	case "ses":
		m.add("ses:SendEmail", 1)
	case "s3":
		for _, n := range slices.CompactFunc(bucketNeeds(request, body), func(a, b need) bool { return a.action == b.action }) {
			m.add(n.action, 1)
		}
	case "dynamodb":
		m.countUnits(operationOf(request), body, reply)
		m.add("table calls:"+function, 1)
		fallthrough
	default:
		m.add(service+":"+operationOf(request), 1)
	}
}

// units rounds the size of items up to DynamoDB's units, of which any call takes one.
func units(unitBytes int, items ...attributes) float64 {
	size := 0
	for _, item := range items {
		for name, value := range item {
			size += len(name) + len(value.S) + len(value.N) + len(value.B)
		}
	}
	return float64(max(1, (size+unitBytes-1)/unitBytes))
}

// countUnits takes a delete or an update for one unit, since their requests do not show the item.
func (m *meter) countUnits(operation string, body, reply []byte) {
	const readUnit, writeUnit = 4 << 10, 1 << 10
	var call tableCall
	var read struct {
		Item      attributes
		Items     []attributes
		Responses map[string][]attributes
	}
	_, _ = json.Unmarshal(body, &call), json.Unmarshal(reply, &read) // what is missing counts as the least
	switch {
	case operation == "TransactWriteItems":
		for _, item := range call.TransactItems {
			for _, part := range item {
				m.add("dynamodb:WriteUnits", 2*units(writeUnit, part.Item))
			}
		}
	case operation == "BatchGetItem":
		for name, batch := range call.RequestItems {
			m.add("dynamodb:ReadUnits", float64(len(batch.Keys)-len(read.Responses[name])))
			for _, item := range read.Responses[name] {
				m.add("dynamodb:ReadUnits", units(readUnit, item))
			}
		}
	case operation == "Query" || strings.HasPrefix(operation, "Get"):
		m.add("dynamodb:ReadUnits", units(readUnit, append(read.Items, read.Item)...))
	default:
		m.add("dynamodb:WriteUnits", units(writeUnit, call.Item))
	}
}
