package crawl

import "slices"

// A list's filters, orders and pages multiply, and so does a record's id with every screen that carries it along.
// So a link that has no parameter or value of its own is read only for a new pair of them, and only a few such links are.

const (
	// mostPaired bounds the parameters whose pairs are told apart.
	mostPaired = 24
	// combinationFactor times Limits.Samples is how many such links of one screen are read.
	combinationFactor = 2
)

// combination is what a link's parameters may add to those that were read. Its members are entries in State.Seen.
type combination struct {
	// screen is shared by the links with the same commands.
	screen uint64
	// counter is that in State.Samples of its links with nothing of their own. Those with several words
	// have one to themselves, since a word may choose code where an id chooses data.
	counter uint64
	// own has each name on this screen, and for a read each value on any screen of the script.
	own, pairs []uint64
}

func (v Visit) combination() combination {
	all := settingsOf(v.Template)
	script := hash("combination", v.Method, v.Origin(), v.Route, v.Operation, v.bodyKey())
	c := combination{screen: script + hash(all.commands().String())}
	if c.own, c.counter = []uint64{c.screen}, c.screen; len(all.words()) > len(all.commands())+1 && !v.MayWrite() {
		c.counter++
	}
	for i, first := range all {
		if c.own = append(c.own, c.screen+hash("name", shapeOf(first.name))); !v.MayWrite() {
			c.own = append(c.own, script+hash("value", shapeOf(first.name), first.shape))
		}
		for _, second := range all[i+1:] {
			if len(all) <= mostPaired {
				c.pairs = append(c.pairs, script+hash("pair", first.String(), second.String()))
			}
		}
	}
	return c
}

func (s *State) hasSeenAll(entries []uint64) bool {
	return !slices.ContainsFunc(entries, func(entry uint64) bool { return !s.Seen[entry] })
}

// repeatsPairs reports whether every two of a link's parameters have been read together.
func (s *State) repeatsPairs(link Visit) bool {
	c := link.combination()
	return len(c.pairs) > 1 && s.hasSeenAll(c.pairs) && s.Seen[c.screen]
}

func (s *State) hasEnoughCombinations(link Visit) bool {
	c, most := link.combination(), s.Limits.Samples
	if !link.MayWrite() {
		most *= combinationFactor
	}
	return len(link.Inputs) > 0 && s.Samples[c.counter] >= most && s.hasSeenAll(c.own)
}

func (s *State) countCombination(link Visit) {
	if len(link.Inputs) == 0 {
		return
	}
	c := link.combination()
	if s.hasSeenAll(c.own) && len(c.pairs) > 0 {
		s.Samples[c.counter]++
		s.Seen[recombined(link.variant())] = true
	}
	for _, entry := range slices.Concat(c.own, c.pairs) {
		s.Seen[entry] = true
	}
}
