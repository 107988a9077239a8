// Package seeded makes fuzz and property tests try the same inputs on every run.
package seeded

import (
	"flag"
	"hash/fnv"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"
)

// mutations is how many variants of its seeds each fuzz target gets.
const mutations = 300

// Fuzz checks a property of a parser on the seeds, of which there must be one,
// and on mutations of them that depend only on the target's name. Go's fuzzer
// takes no seed, so this is the part of fuzzing that plain go test can repeat.
func Fuzz(f *testing.F, seeds []string, property func(t testing.TB, input string)) {
	f.Helper()
	for _, seed := range seeds {
		f.Add(seed)
	}
	name := fnv.New64a()
	_, _ = name.Write([]byte(f.Name())) // A hash takes any bytes.
	m := mutator{rand.New(rand.NewPCG(name.Sum64(), 0)), seeds}
	for range mutations {
		if input := m.next(); flag.Lookup("test.fuzz").Value.String() != "" {
			f.Add(input)
		} else if try(f, input, property); f.Failed() {
			return
		}
	}
	f.Fuzz(func(t *testing.T, input string) { property(t, input) })
}

// try names the input that fails, also when it panics.
func try(f *testing.F, input string, property func(testing.TB, string)) {
	passed := false
	defer func() {
		if !passed {
			f.Errorf("the input was %q", input)
		}
	}()
	property(f, input)
	passed = !f.Failed()
}

// Properties gives package rapid a fixed seed, unless RAPID_SEED or -rapid.seed
// gave one. Call it before rapid.Check, and before t.Parallel.
func Properties(t testing.TB) {
	t.Helper()
	if seed := flag.Lookup("rapid.seed"); seed.Value.String() == "0" {
		if err := seed.Value.Set("1"); err != nil {
			t.Fatal(err)
		}
	}
}

// Allocated gives the bytes that the process allocates during work. Unlike time
// it does not depend on the machine's load. The test must not be parallel.
func Allocated(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

// awkward holds what most often misleads a parser. İ and Ⱥ change their length with their case.
var awkward = append(
	strings.Fields(`" ' \ / // .. . , ; : = & ? # @ * % %2e %00 %ff < > </ ( ) [ ] { } ${ - 0 -1 99999999999999999999 1e999 null é İ Ⱥ`),
	" ", "\t", "\n", "\r\n", "\x00", "\x1b", "\xff", "\xc3", "\u00a0", "\ufeff", "\u2028")

type mutator struct {
	*rand.Rand
	seeds []string
}

func (m mutator) next() string {
	text := m.pick(m.seeds)
	for range 1 + m.IntN(3) {
		text = m.mutate(text)
	}
	return text
}

func (m mutator) pick(from []string) string { return from[m.IntN(len(from))] }

func (m mutator) cut(text string) (before, part, after string) {
	start := m.IntN(len(text) + 1)
	end := min(len(text), start+1+m.IntN(8))
	return text[:start], text[start:end], text[end:]
}

func (m mutator) mutate(text string) string {
	before, part, after := m.cut(text)
	switch m.IntN(8) {
	case 0:
		return before
	case 1:
		return before + after
	case 2:
		return before + strings.Repeat(part, 2+m.IntN(20)) + after
	case 3:
		return before + strings.ToUpper(part) + after
	case 4:
		_, borrowed, _ := m.cut(m.pick(m.seeds))
		return before + borrowed + part + after
	case 5:
		return before + m.pick(awkward) + after
	default:
		return before + m.pick(awkward) + part + after
	}
}
