package instructions

import (
	"regexp"
	"strings"
)

// kind is what a title says of the lines under it.
type kind int

const (
	other kind = iota
	focus
	testData
	credentials
	// rules may also be rules for the tester, which businessRules cannot.
	rules
	businessRules
	workflow
)

// titles are tried in order.
var titles = []struct {
	kind    kind
	pattern *regexp.Regexp
}{
	{workflow, workflowLabel},
	{other, belittling},
	{other, regexp.MustCompile(`(?i)\b(?:engagement|(?:ground|house|scan\w*|test\w*)\s+rules|rules\s+for\s+(?:the\s+)?(?:scan|test|you))`)},
	{focus, focusing},
	{credentials, credentialsTitle},
	{testData, regexp.MustCompile(`(?i)\b(?:(?:test|sample|seed|example|known|valid)\s+(?:data|values|inputs|ids|cards|records)|fixtures|use\s+(?:these|the\s+following))\b|^\W*(?:data|values)\W*$`)},
	{businessRules, regexp.MustCompile(`(?i)\b(?:business\s+(?:logic\s+)?rules?|invariants?|must\s+(?:always\s+)?hold)\b|^\W*business\s+logic\W*$`)},
	{rules, regexp.MustCompile(`(?i)\brules?\b`)},
	{workflow, workflowTitle},
}

func kindOf(title string) kind {
	words := blankPaths(title)
	for _, t := range titles {
		if t.pattern.MatchString(words) {
			return t.kind
		}
	}
	return other
}

// topic is a heading or lead-in that excludes nothing.
type topic struct {
	extent
	kind  kind
	title string
	bare  bool
	// pending is set while the plan owes the title an entry, should nothing stand under it.
	pending bool
	// completed is set for a title such as "Guests cannot open:", which each item completes.
	completed bool
	// holdsWorkflows is set when each title under this one names a workflow.
	holdsWorkflows bool
	// first is a workflow's first step, and at its place in the plan.
	first line
	at    int
}

// deepestTopic bounds the nesting. Deeper titles replace the innermost.
const deepestTopic = 16

func (r *reader) topic() *topic {
	if len(r.topics) == 0 {
		return &topic{}
	}
	return r.topics[len(r.topics)-1]
}

// kindFor gives the kind that holds for a line. Prose under a heading of rules may be about anything.
func (t *topic) kindFor(l line) kind {
	if t.kind == workflow || (t.kind == rules && !l.isItem()) {
		return other
	}
	return t.kind
}

func (r *reader) openTopic(title string, l line) {
	outer := r.topic()
	t := &topic{extent: extentOf(l), kind: kindOf(title), title: title, bare: isBare(title), holdsWorkflows: severalWorkflows.MatchString(title)}
	switch {
	case outer.kind == workflow && t.kind == workflow && t.bare && !t.holdsWorkflows && len(outer.title) <= longestRepeated:
		t.title = outer.title
	case t.kind == other && outer.holdsWorkflows && !aside.MatchString(title):
		t.kind = workflow
	case t.kind == other && outer.kind != workflow && !aside.MatchString(title):
		t.kind = outer.kind
	}
	outer.pending = outer.pending && !outer.bare && t.title != outer.title
	switch {
	case t.kind == workflow && r.readInlineWorkflow(title, false):
		t.kind = other
	case t.kind == workflow || (t.kind != other && t.bare):
		t.pending = true
	default:
		r.readSentence(title, other)
	}
	r.push(t)
}

// aside is a title that does not carry on the topic above it.
var aside = regexp.MustCompile(`(?i)\b(?:notes?|warnings?|cautions?|important|remarks?|other|also|background|context|limits|restrictions)\b`)

// openRuleList opens a title that is itself a rule.
func (r *reader) openRuleList(title string, l line) {
	r.push(&topic{extent: extentOf(l), kind: businessRules, title: title, pending: true, completed: true})
}

func (r *reader) push(t *topic) {
	r.closeTopics(min(len(r.topics), deepestTopic-1))
	r.topics = append(r.topics, t)
}

// leaveTopics closes the topics that l does not stand under.
func (r *reader) leaveTopics(l line) {
	for i, t := range r.topics {
		if t.ends(l, l.isItem() || t.takesUnmarked(l)) || t.stepsEndAt(l) || (t.completed && !l.isItem()) {
			r.closeTopics(i)
			break
		}
	}
	if t := r.topic(); t.kind != workflow && !t.completed {
		t.pending = false
	}
}

// takesUnmarked reports whether a line without a bullet still belongs to a lead-in's list.
func (t *topic) takesUnmarked(l line) bool {
	switch t.kind {
	case focus:
		return startsWithPath(l.text)
	case testData, credentials:
		return !l.titled && (isRow(l.text) || labelled.MatchString(l.text) || loginPair.MatchString(l.text))
	default:
		return false
	}
}

func (r *reader) closeTopics(keep int) {
	for _, t := range r.topics[keep:] {
		switch {
		case t.pending && t.completed:
			r.plan.Rules = append(r.plan.Rules, strings.TrimRight(t.title, ": "))
		case t.pending:
			r.addContext(t.title)
		}
	}
	r.topics = r.topics[:keep]
}

// readCompletion reads an item that completes the rule in its title.
func (r *reader) readCompletion(t *topic, l line) {
	if _, forbids := excludedBy(l.text); forbids {
		r.readSentences(sentencesOf(l.text), other)
		return
	}
	rule, titled := underTitle(t.title, l.text)
	r.plan.Rules, t.pending = append(r.plan.Rules, rule), t.pending && !titled
}
