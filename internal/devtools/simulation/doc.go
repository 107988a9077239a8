// Package simulation tests the whole service under faults. A seed decides what
// users ask for, in which order jobs and scan steps run, and which of them
// fail, stall, die or run again. Afterwards the records must add up.
//
// A run is one goroutine with a clock of its own. Concurrency is nesting: before
// a port call of one actor, others may take whole turns.
package simulation
