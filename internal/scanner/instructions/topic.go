package instructions

import (
	"regexp"
	"strings"

	"assay/internal/scanner/lexicon"
)

// kind is what a title says of the lines under it.
type kind int

const (
	other kind = iota
	focus
	// limit is the kind of a list of the only paths to test.
	limit
	testData
	credentials
	// rules may also be rules for the tester, which businessRules cannot.
	rules
	businessRules
	workflow
)

var (
	focusing   = english("focusing")
	belittling = english("belittling")

	foreignBusinessRules = lexicon.MustList("titles", "business_rules")
)

// titles are tried in order.
var titles = []struct {
	kind    kind
	pattern *regexp.Regexp
}{
	{workflow, workflowLabel},
	{other, belittling},
	{other, english("engagement_title")},
	{focus, focusing},
	{credentials, credentialsTitle},
	{testData, english("test_data_title")},
	{businessRules, english("business_rules_title")},
	{rules, english("rules_title")},
	{workflow, workflowTitle},
}

func kindOf(title string) kind {
	words := blankPaths(title)
	if foreignBusinessRules.Is(words) {
		return businessRules
	}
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
	// role is that of a path which stands alone under the title.
	role role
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
	t := &topic{extent: extentOf(l), kind: kindOf(title), title: title, bare: isBare(title)}
	t.holdsWorkflows = severalWorkflows.MatchString(title)
	if t.role = roleUnder(title); t.role == bare && outer.role >= wanted && !aside.MatchString(title) {
		t.role = outer.role
	}
	switch hasPath := len(pathsIn(title)) > 0; {
	case t.role == sole && !hasPath:
		t.kind, t.bare = limit, true
	case t.role == prioritised && t.kind == other:
		t.kind = focus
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
	case t.kind == workflow:
		t.pending = true
		accounts := func(_ pathSpan, role role) bool { return role == bare || workflowLabel.MatchString(title) }
		r.settle(title, readingOf(title).ofPathsOnly(), setting{accounts: accounts})
	case t.kind != other && t.bare:
		t.pending = true
	default:
		r.readSentence(title, other)
	}
	r.push(t)
}

var aside = english("aside")

// openRuleList opens a title that is itself a rule.
func (r *reader) openRuleList(title string, l line) {
	r.settle(title, readingOf(title).asRule(), setting{accounts: ruleAccounts(title, businessRules)})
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
	if t := r.topic(); t.kind != workflow && t.kind != limit && !t.completed {
		t.pending = false
	}
}

// takesUnmarked reports whether a line without a bullet still belongs to a lead-in's list.
func (t *topic) takesUnmarked(l line) bool {
	switch t.kind {
	case focus, limit:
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
		case t.pending && t.kind == limit:
			r.leaveOut(t.title, nil)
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
	isRule := titled && isRuleClause(t.title+" it", businessRules)
	accounts := func(_ pathSpan, role role) bool { return isRule && (role == bare || role == visited) }
	r.settle(l.text, readingOf(l.text).ofPathsOnly(), setting{accounts: accounts})
}
