package instructions

import (
	"cmp"
	"regexp"
	"strings"

	"assay/internal/scanmodel/spec"
)

var (
	workflowLabel    = english("workflow_label")
	workflowTitle    = english("workflow_title")
	namedFlow        = english("named_flow")
	severalWorkflows = english("several_workflows")
	aroundName       = english("around_name")

	arrow        = regexp.MustCompile(`\s*(?:-+>|=>|→|⇒|➜)\s*`)
	then         = english("then")
	comma        = english("comma")
	firstStep    = english("first_step")
	nextStep     = english("next_step")
	passingOver  = english("passing_over")
	nextAction   = english("next_action")
	whileTesting = english("while_testing")
)

func workflowName(title string) string {
	const marks = "*_:`\"“” "
	name := strings.Trim(workflowLabel.ReplaceAllString(title, ""), marks)
	return cmp.Or(strings.Trim(aroundName.ReplaceAllString(name, ""), marks), "workflow")
}

// namesWorkflow reports whether an item under a title of several workflows is one of them, and not a step.
func (t *topic) namesWorkflow(l, next line) bool {
	hasList := l.titled || next.isItem() && next.indent > l.indent
	return t.holdsWorkflows && !t.first.isItem() && (hasList || arrow.MatchString(l.text) || then.MatchString(l.text))
}

// stepsEndAt reports whether l follows a workflow's list. What comes after it may exclude again.
func (t *topic) stepsEndAt(l line) bool {
	return t.first.isItem() && l.indent <= t.first.indent && (!l.isItem() || l.isNumbered() != t.first.isNumbered())
}

func (r *reader) readListedStep(t *topic, l line) {
	if !t.first.isItem() {
		t.first, t.at, t.pending = l, len(r.plan.Workflows), false
		r.plan.Workflows = append(r.plan.Workflows, spec.Workflow{Name: workflowName(t.title)})
	}
	flow := &r.plan.Workflows[t.at]
	flow.Steps = append(flow.Steps, l.text)
	if paths, forbids := excludedBy(l.text); l.titled && (forbids || excludingTitle.MatchString(l.text)) {
		r.openSection(l.text, l, paths)
		return
	}
	r.readStep(l.text, l.isNumbered() || namedFlow.MatchString(t.title))
}

// readStep reads the exclusions and the values in a step. A path alone is a step only if the list is plainly of steps.
func (r *reader) readStep(step string, plainly bool) {
	for _, sentence := range sentencesOf(step) {
		kept := withoutPassingOver(sentence)
		around := setting{accounts: func(_ pathSpan, role role) bool { return role == visited || (role == bare && plainly) }}
		read := readingOf(kept)
		if around.excluded, around.forbids = excludedBy(kept); around.forbids && isBusinessRule(sentence, other) {
			read, around = read.asRule(), setting{accounts: ruleAccounts(kept, other)}
		}
		r.settle(sentence, read, around)
		data, _ := dataIn(beforeProhibition(sentence), workflow)
		r.addData(data)
	}
}

// withoutPassingOver hides the verb of "skip the gift wrap", but not of "skip /gift" or "skip the billing tests".
func withoutPassingOver(step string) string {
	words, out := blankPaths(step), []byte(step)
	if whileTesting.MatchString(words) || startsWithPath(step) {
		return step
	}
	verbs := passingOver.FindAllStringIndex(words, -1)
	for i, verb := range verbs {
		end := len(step)
		if i+1 < len(verbs) {
			end = verbs[i+1][0]
		}
		if m := nextAction.FindStringIndex(words[verb[1]:end]); m != nil {
			end = verb[1] + m[0]
		}
		if len(pathsIn(step[verb[1]:end])) == 0 {
			copy(out[verb[0]:], blank(step[verb[0]:verb[1]]))
		}
	}
	return string(out)
}

// readNarrative reads a workflow that is told in the first of sentences, or
// in several, and gives the number that it took.
func (r *reader) readNarrative(sentences []string) (taken int) {
	taken = 1
	if firstStep.MatchString(sentences[0]) {
		for taken < len(sentences) && nextStep.MatchString(sentences[taken]) {
			taken++
		}
	}
	told := []string{sentences[0]}
	for _, sentence := range sentences[1:taken] {
		told = append(told, nextStep.ReplaceAllString(sentence, ""))
	}
	if !r.readInlineWorkflow(strings.Join(told, ", then "), r.topic().holdsWorkflows) {
		return 0
	}
	return taken
}

// readInlineWorkflow reads "NAME: a -> b" and "first a, then b". With expected,
// any label names a workflow.
func (r *reader) readInlineWorkflow(sentence string, expected bool) bool {
	name, body := "", sentence
	if m := workflowLabel.FindStringIndex(sentence); m != nil {
		body, expected = strings.TrimLeft(sentence[m[1]:], "*_ "), true
	}
	label, rest, cut := strings.Cut(strings.Replace(body, ":** ", ": ", 1), ": ")
	if cut && !arrow.MatchString(label) && !then.MatchString(label) {
		name, body, expected = label, rest, expected || kindOf(label) == workflow
	}
	opening := firstStep.FindStringSubmatch(body)
	if opening != nil && (name == "" || opening[1] == "") {
		name, body = cmp.Or(name, opening[1]), body[len(opening[0]):]
	}
	var steps []string
	switch {
	case arrow.MatchString(body):
		steps = arrow.Split(body, -1)
	case then.MatchString(body) && (expected || opening != nil):
		steps = then.Split(body, -1)
	case expected && name != "":
		steps = comma.Split(body, -1)
	}
	isOtherwise := (kindOf(name) != other && kindOf(name) != workflow) || focusing.MatchString(blankPaths(sentence))
	if !expected && (isOtherwise || (len(steps) < 3 && opening == nil)) {
		return false
	}
	if len(steps) < 2 || readingOf(name).forbids {
		return false
	}
	if _, forbids := excludedBy(sentence); forbids && (mayForbid(name) || !expected && !isWalk(steps, opening != nil)) {
		return false
	}
	r.plan.Workflows = append(r.plan.Workflows, spec.Workflow{Name: workflowName(name), Steps: steps})
	if _, forbids := excludedBy(withoutPassingOver(body)); forbids {
		// A prohibition may reach over the end of its step.
		steps = []string{body}
	}
	for _, step := range steps {
		r.readStep(step, name == "" || namedFlow.MatchString(sentence))
	}
	return true
}

// isWalk reports whether steps that nothing calls a workflow lead through the
// application, unlike "first test the shop, then skip billing".
func isWalk(steps []string, narrated bool) bool {
	return narrated && len(steps) > 2 && !mayForbid(steps[0]) && !aboutTesting.MatchString(blankPaths(strings.Join(steps, " ")))
}
