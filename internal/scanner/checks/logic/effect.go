package logic

import (
	"context"
	"maps"
	"net/http"
	"slices"
	"strings"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/page/diff"
)

// observation is one look at a record.
type observation struct {
	state
	// address is where it was seen, page what it says apart from numbers and ids, and members the values of a JSON reply.
	address string
	page    diff.Content
	members map[string]string
}

// effect is what one action did.
type effect struct {
	sent
	before, after             state
	pageBefore, pageAfter     diff.Content
	recordBefore, recordAfter map[string]string
	// observed is the address of the record.
	observed string
	// says quotes the reply, for a message about an action that did not work.
	says string
}

func (e effect) changed() bool { return e.before.text != e.after.text }

func (e effect) isNumeric() bool { return e.before.isNumber && e.after.isNumber }

func (e effect) delta() float64 { return e.after.number - e.before.number }

func (e effect) String() string {
	if !e.changed() {
		return "stayed " + e.before.String()
	}
	return "went from " + e.before.String() + " to " + e.after.String()
}

// at gives the effect on one member of a JSON record.
func (e effect) at(pointer string) effect {
	return effect{before: stateOf(e.recordBefore[pointer]), after: stateOf(e.recordAfter[pointer])}
}

// changes names the members that the action changed, as the end of a message.
func (e effect) changes() string {
	const most = 12
	pointers := slices.DeleteFunc(slices.Sorted(maps.Keys(e.recordAfter)), func(pointer string) bool {
		return e.recordAfter[pointer] == e.recordBefore[pointer]
	})
	if len(pointers) == 0 {
		return ""
	}
	return "; the lawful action changes " + strings.Join(pointers[:min(len(pointers), most)], ", ")
}

// isMember reports whether a text of the page before the action is a single word that a JSON member holds.
func (e effect) isMember(text string) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(e.recordBefore)), func(value string) bool {
		return value != "" && !strings.Contains(value, " ") && strings.HasSuffix(text, value)
	})
}

func (e effect) showsNumber(number float64) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(e.recordAfter)), func(value string) bool {
		shown := stateOf(value)
		return shown.isNumber && near(shown.number, number)
	})
}

// sendLawful sends the whole sequence with no deviation. The action must work.
func (r *run) sendLawful(ctx context.Context, s Sequence) (effect, error) {
	if err := r.prepare(ctx, s.Setup, 0); err != nil {
		return effect{}, err
	}
	control, err := r.act(ctx, s, s.Action.Template)
	if err == nil && (!accepted(control.sent) || !control.changed()) {
		err = s.noEffect(control)
	}
	return control, err
}

// act sends an action between two looks at the watched value.
func (r *run) act(ctx context.Context, s Sequence, action endpoint.Template) (effect, error) {
	before, err := r.observeBefore(ctx, s)
	if err != nil {
		return effect{}, err
	}
	done, err := r.send(ctx, action)
	if err != nil {
		return effect{}, err
	} else if done.Reply.Status >= http.StatusInternalServerError {
		return effect{}, serverError(done)
	}
	return r.effectOf(ctx, s, before, done)
}

func (r *run) observeBefore(ctx context.Context, s Sequence) (observation, error) {
	if s.creates() {
		return observation{}, nil
	}
	return r.observe(ctx, s)
}

// effectOf looks at the record after an action. One that should have made the record and did not has no effect.
func (r *run) effectOf(ctx context.Context, s Sequence, before observation, done sent) (effect, error) {
	e := effect{sent: done, before: before.state, pageBefore: before.page, recordBefore: before.members, says: r.quote(done)}
	if s.creates() && (!accepted(done) || r.save(done, s.Action.Save) != "") {
		return e, nil
	}
	after, err := r.observe(ctx, s)
	e.after, e.pageAfter, e.recordAfter, e.observed = after.state, after.page, after.members, after.address
	return e, err
}

// observe reads twice, so that neither a value that changes by itself nor a message that shows once can pass for state.
func (r *run) observe(ctx context.Context, s Sequence) (observation, error) {
	var seen [2]sent
	for i := range seen {
		var err error
		if seen[i], err = r.send(ctx, s.Observe); err != nil {
			return observation{}, err
		}
		if status := seen[i].Reply.Status; status >= http.StatusMultipleChoices && status != http.StatusNotFound {
			return observation{}, unproved("%s %s, which should show the record, was answered with status %d as %s",
				s.Observe.Method, s.Observe.Route, status, userName(s.Observe.As))
		}
	}
	earlier, reply := seen[0].Reply, seen[1].Reply
	o := observation{state: watched(reply, s.Watch), address: seen[1].template.URL, page: textsOf(reply).Intersect(textsOf(earlier))}
	if !o.isLength && !r.mayShow(reply, o.text) {
		o.state = state{}
	} else if o.state != watched(earlier, s.Watch) {
		return o, unproved("%.60q changes by itself: watch another value", s.Watch)
	}
	o.members = membersOf(reply)
	steady := membersOf(earlier)
	maps.DeleteFunc(o.members, func(pointer, value string) bool { return steady[pointer] != value })
	// Each run has a marker of its own.
	o.text = strings.ReplaceAll(o.text, r.marker(), r.env.Marker)
	for pointer, value := range o.members {
		o.members[pointer] = strings.ReplaceAll(value, r.marker(), r.env.Marker)
	}
	return o, nil
}
