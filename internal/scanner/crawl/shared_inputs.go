package crawl

import (
	"cmp"
	"slices"

	"assay/internal/scanner/endpoint"
)

// Sharing says which routes and inputs are left to test, once those that others stand for are taken out.
type Sharing struct {
	// Inputs has what is left of each route's, and Repeats is set for a route that has nothing of its own.
	Inputs  [][]endpoint.Input
	Repeats []bool
	// Sampled are the paths that had more screens, or sets of parameters, than the limits allow.
	Sampled []string
}

// ShareInputs has each input of a script tested on every screen, and there beside a few sets of other
// parameters: the fewest, and then those with the most words. A list's filters would otherwise multiply.
func ShareInputs(routes []Route, limits Limits) Sharing {
	sharing := Sharing{Inputs: make([][]endpoint.Input, len(routes)), Repeats: make([]bool, len(routes))}
	scripts := map[string][]*sharer{}
	for i, route := range routes {
		sharing.Inputs[i] = route.Inputs
		if route.NotTested == "" {
			script := route.Script() + " " + route.As
			scripts[script] = append(scripts[script], &sharer{index: i, route: route, tested: map[endpoint.Input]bool{}})
		}
	}
	for _, sharers := range scripts {
		if len(sharers) == 1 {
			continue
		}
		c := chooser{limits: limits, counts: map[uint64]int{}}
		c.choose(sharers)
		for _, u := range sharers {
			own := slices.DeleteFunc(slices.Clone(u.route.Inputs), func(in endpoint.Input) bool { return !u.tested[in] })
			sharing.Inputs[u.index] = own
			sharing.Repeats[u.index] = !c.takesPage(u) && len(own) == 0 && !u.route.Start
		}
		if c.sampled {
			sharing.Sampled = addNotes(sharing.Sampled, sharers[0].route.Route)
		}
	}
	return sharing
}

// sharer is a route of a script that has several.
type sharer struct {
	index    int
	route    Route
	settings settings
	tested   map[endpoint.Input]bool
}

// chooser picks the routes of one script on which each input is tested.
type chooser struct {
	limits  Limits
	counts  map[uint64]int
	sampled bool
}

func (c *chooser) choose(sharers []*sharer) {
	for _, u := range sharers {
		u.settings = settingsOf(u.route.Template)
	}
	slices.SortStableFunc(sharers, func(a, b *sharer) int { return cmp.Compare(len(a.settings), len(b.settings)) })
	fullest := slices.DeleteFunc(slices.Clone(sharers), (*sharer).fails)
	c.pass(fullest, 1)
	slices.SortStableFunc(fullest, func(a, b *sharer) int {
		return cmp.Or(cmp.Compare(len(b.settings.words()), len(a.settings.words())), cmp.Compare(len(b.settings), len(a.settings)))
	})
	c.pass(fullest, c.limits.Contexts)
	c.pass(slices.DeleteFunc(slices.Clone(sharers), func(u *sharer) bool { return !u.fails() }), 1)
}

func (u *sharer) fails() bool { return !u.route.works() || u.route.Denied }

// pass takes inputs that have a value first, since a probe that varies one shows more.
func (c *chooser) pass(sharers []*sharer, contexts int) {
	for _, withValue := range []bool{true, false} {
		for _, u := range sharers {
			for _, in := range u.route.Inputs {
				if !u.tested[in] && (u.route.Value(in) != "") == withValue {
					u.tested[in] = c.takesInput(u, in, contexts)
				}
			}
		}
	}
}

func (c *chooser) takesInput(u *sharer, in endpoint.Input, contexts int) bool {
	others := u.settings.only(func(s setting) bool { return s.name != in.Name })
	if u.route.MayWrite() {
		// A form is often posted to its page's own address, with whatever filters that had.
		if others = others.words(); in.In == endpoint.Query {
			contexts = 1
		}
	}
	input := hash(string(in.In), in.Name, others.commands().String())
	screen := input + 1
	// A probe replaces a command, and so never meets the screen that it named.
	if isCommand := len(others.commands()) < len(u.settings.commands()); !isCommand && (len(others) > 0 || u.route.Body != "") {
		screen += u.route.appearance()
	}
	// A request that fails is probed only for an input that no other has, and names are read alike on every screen.
	if (u.fails() || in.IsName()) && c.counts[input] > 0 {
		return false
	}
	context := screen + hash(others.String(), u.route.visit().bodyKey())
	if c.counts[context] > 0 {
		return false
	}
	if c.counts[screen] >= contexts {
		c.sampled = c.sampled || (contexts == c.limits.Contexts && screen != input+1)
		return false
	}
	if !c.takesScreen(input, screen) {
		return false
	}
	c.counts[context]++
	return true
}

// takesPage keeps a screen with no input of its own, for the checks that read whole pages.
func (c *chooser) takesPage(u *sharer) bool {
	screen := u.route.screen()
	return c.counts[screen] == 0 && c.takesScreen(hash("page", u.settings.commands().String()), screen)
}

func (c *chooser) takesScreen(group, screen uint64) bool {
	if c.counts[screen] == 0 {
		if c.counts[group] >= c.limits.Screens {
			c.sampled = true
			return false
		}
		c.counts[group]++
	}
	c.counts[screen]++
	return true
}
