package crawl

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/endpoint/pathshape"
)

// Sharing says which routes and inputs are left to test, once those that others stand for are taken out.
type Sharing struct {
	// Inputs has what is left of each route's, and Repeats is set for a route that has nothing of its own.
	Inputs  [][]endpoint.Input
	Repeats []bool
	// Sampled are the paths that had more screens, or sets of parameters, than the limits allow.
	Sampled []string
}

// ShareInputs has each input of a script tested once for each command, such as action=export, and on each screen that
// another parameter chooses. A few are tested again beside other parameters. A list's filters would otherwise multiply.
func ShareInputs(routes []Route, limits Limits) Sharing {
	sharing := Sharing{Inputs: make([][]endpoint.Input, len(routes)), Repeats: make([]bool, len(routes))}
	scripts := map[string][]*sharer{}
	for i, route := range routes {
		sharing.Inputs[i] = route.Inputs
		script := route.Script() + " " + route.As + " " + route.NotTested
		scripts[script] = append(scripts[script], &sharer{index: i, route: route, tested: map[endpoint.Input]bool{}})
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
			sharing.Repeats[u.index] = !c.takesPage(u, len(own) > 0) && !u.route.Start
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

func (u *sharer) fails() bool { return !u.route.works() || u.route.Denied }

// appearance leaves out the heading where only an id in the path can have chosen it: that names a record.
func (u *sharer) appearance() uint64 {
	route := u.route
	if strings.Contains(route.Route, pathshape.Variable) && len(u.settings.words()) == 0 {
		route.Heading = 0
	}
	return route.appearance()
}

// use is one input in one request. Its keys count what has been chosen.
type use struct {
	*sharer
	in endpoint.Input
	// others are the request's further parameters.
	others settings
	// command is shared by all inputs under the same commands, input by one's uses there,
	// screen by those that are answered alike, and context by those with the same other parameters.
	command, input, screen, context uint64
}

func (u *sharer) use(in endpoint.Input) use {
	others := u.settings.only(func(s setting) bool { return s.name != in.Name })
	name := in.Name
	if !strings.ContainsFunc(name, unicode.IsLetter) && in.In == endpoint.Query {
		name = pathshape.OfValue(name) // A bare number only defeats caches.
	}
	each := use{sharer: u, in: in, others: others, command: hash("command", u.settings.commands().String())}
	each.input = hash(string(in.In), name, others.commands().String())
	each.screen = each.input + 1 + u.appearance()
	// A form is often posted to its page's own address, with whatever filters that had.
	if each.context = each.screen + hash(others.String()); u.route.MayWrite() {
		each.context = each.screen + hash(others.words().String(), u.route.visit().bodyKey())
	}
	return each
}

// repeats is false for what is read alike on every screen, and for a command, whose probes never meet the screen that it named.
func (u use) repeats() bool {
	isCommand := len(u.others.commands()) < len(u.settings.commands())
	isOwn := u.in.In != endpoint.Header && u.in.In != endpoint.Cookie && !u.in.IsName()
	return isOwn && !isCommand && !u.fails() && (len(u.others) > 0 || u.route.Body != "")
}

// chooser picks the routes of one script on which each input is tested.
type chooser struct {
	limits  Limits
	counts  map[uint64]int
	sampled bool
}

func (c *chooser) choose(sharers []*sharer) {
	var plainest []use
	for _, u := range sharers {
		u.settings = settingsOf(u.route.Template)
		for _, in := range u.route.Inputs {
			plainest = append(plainest, u.use(in))
		}
	}
	// A request that fails is probed only for an input that no other has, and a probe that varies a value shows more.
	slices.SortStableFunc(plainest, func(a, b use) int {
		return cmp.Or(compareFlags(a.fails(), b.fails()), compareFlags(a.route.Value(a.in) == "", b.route.Value(b.in) == ""),
			cmp.Compare(len(a.settings), len(b.settings)))
	})
	for _, u := range plainest {
		if c.counts[u.input] == 0 {
			c.take(u)
		}
	}
	further := slices.DeleteFunc(plainest, func(u use) bool { return !u.repeats() })
	var onScreens []use
	for _, uses := range groupBy(further, func(u use) uint64 { return u.input }) {
		if areScreens(uses) {
			onScreens = append(onScreens, uses...)
		}
	}
	c.takeInTurns(onScreens, func(u use) uint64 { return u.screen }, c.screenLimits)
	// Each probe of a write may leave a record, so there only text is repeated.
	repeats := slices.DeleteFunc(slices.Clone(further), func(u use) bool {
		return u.route.MayWrite() && (u.in.In == endpoint.Query || !strings.ContainsFunc(u.route.Value(u.in), unicode.IsLetter))
	})
	// Words are the likeliest to lead to other code.
	slices.SortStableFunc(repeats, func(a, b use) int {
		return cmp.Or(cmp.Compare(len(b.settings.words()), len(a.settings.words())), cmp.Compare(len(b.settings), len(a.settings)))
	})
	c.takeInTurns(repeats, func(u use) uint64 { return u.context }, func(*sharer) (int, int) { return c.limits.Contexts, c.limits.Repeats })
	c.sampled = slices.ContainsFunc(further, func(u use) bool { return c.counts[u.context] == 0 })
}

func compareFlags(a, b bool) int { return cmp.Compare(strconv.FormatBool(a), strconv.FormatBool(b)) }

func (c *chooser) take(u use) {
	u.tested[u.in] = true
	c.counts[u.input]++
	c.counts[u.screen]++
	c.counts[u.context]++
}

// areScreens reports whether something chooses among an input's requests: a form's buttons, or a parameter that all of
// them have, with several values. A list's filters come and go.
func areScreens(uses []use) bool {
	if uses[0].route.MayWrite() && uses[0].in.In != endpoint.Query {
		return true
	}
	return slices.ContainsFunc(uses[0].others, func(first setting) bool {
		isOther := func(s setting) bool { return s.name == first.name && s.value != first.value }
		return !slices.ContainsFunc(uses, func(u use) bool { return !slices.ContainsFunc(u.others, named(first.name)) }) &&
			slices.ContainsFunc(uses, func(u use) bool { return slices.ContainsFunc(u.others, isOther) })
	})
}

// screenLimits are low beside a command, since that names the screen, and the other parameters its records.
func (c *chooser) screenLimits(u *sharer) (ofInput, inAll int) {
	if len(u.settings.commands()) > 0 {
		return c.limits.Contexts, c.limits.Repeats
	}
	return c.limits.Screens, 2 * c.limits.Screens
}

// takeInTurns takes a use for each key that has none, giving the inputs turns, up to the limits of an input and of its command.
func (c *chooser) takeInTurns(uses []use, keyOf func(use) uint64, limits func(*sharer) (ofInput, inAll int)) {
	taken := map[uint64]int{}
	for turn, more := 0, true; more; turn++ {
		more = false
		for _, u := range uses {
			ofInput, inAll := limits(u.sharer)
			if c.counts[keyOf(u)] == 0 && taken[u.input] == turn && turn < ofInput && taken[u.command] < inAll {
				c.take(u)
				taken[u.input]++
				taken[u.command]++
				more = true
			}
		}
	}
}

// takesPage also keeps a screen with no input of its own, for the checks that read whole pages.
func (c *chooser) takesPage(u *sharer, hasInputs bool) bool {
	command := hash("page", u.settings.commands().String())
	most, _ := c.screenLimits(u)
	switch screen := command + u.appearance() + 1; {
	case c.counts[screen] > 0:
		return hasInputs
	case c.counts[command] >= most && !hasInputs:
		c.sampled = c.sampled || !u.fails()
		return false
	default:
		c.counts[command]++
		c.counts[screen]++
		return true
	}
}
