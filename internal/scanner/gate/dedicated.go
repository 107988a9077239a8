package gate

import (
	"sync"

	"assay/internal/scanner/gate/challenge"
)

// dedicatedWires each keep one connection, for a scheme that logs in the connection and not the request.
type dedicatedWires struct {
	mu    sync.Mutex
	wires map[*challenge.Connection]*wire
}

// wireFor gives usual for a nil connection, and otherwise a copy of it.
func (d *dedicatedWires) wireFor(connection *challenge.Connection, usual *wire) *wire {
	if connection == nil {
		return usual
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.wires == nil {
		d.wires = map[*challenge.Connection]*wire{}
	}
	if d.wires[connection] == nil {
		own := *usual
		own.transport = usual.transport.Clone()
		own.transport.MaxConnsPerHost = 1
		d.wires[connection] = &own
	}
	return d.wires[connection]
}

func (d *dedicatedWires) close() {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, w := range d.wires {
		w.transport.CloseIdleConnections()
	}
}
