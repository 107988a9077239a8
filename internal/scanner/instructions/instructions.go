// Package instructions reads a scan's free-text instructions as a plan, with
// no model. A plan can narrow a scan and never widens it, and a path in a
// sentence that is not understood is left out.
package instructions

import (
	"regexp"
	"slices"
	"strings"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/lexicon"
)

// english gives a pattern of the English grammar. The lexicon's data says what each one matches.
func english(name string) *regexp.Regexp { return lexicon.MustPattern("grammar", name) }

var spelling = strings.NewReplacer("\ufeff", "", "\r\n", "\n", "\r", "\n", "\u00a0", " ")

// Read makes a plan of text, which may be prose or Markdown. The plan's
// sentences are the user's own, so they may hold the values of Secrets.
func Read(text string) spec.Plan {
	text = spelling.Replace(text)
	r := reader{listed: map[entry]bool{}, settled: map[string]bool{}}
	r.addData(secretsIn(text))
	r.readLines(logicalLines(r.withoutCancelled(text)), line{})
	r.closeSection()
	r.closeTopics(0)
	r.leaveOutBeyondOnly()
	return r.plan
}

type reader struct {
	plan spec.Plan
	// section, while there is one, overrules the topics.
	section *section
	// topics holds the titles that the current line stands under, outermost first.
	topics []*topic
	// columns is the header of the table being read.
	columns []string
	listed  map[entry]bool
	// line is being read, and settled holds those of its paths that have been dealt with.
	line    line
	settled map[string]bool
	// requests holds the paths that were asked for and are not yet in Only.
	requests []request
	// lastExcluded is set if the last path that was read is excluded.
	lastExcluded bool
	// logsIn is set if lastAsking, the last sentence to ask for a path, is about a login.
	lastAsking string
	logsIn     bool
}

// entry is a pattern or a datum that the plan has, and needs only once.
type entry struct{ list, name, value string }

func (r *reader) isNew(e entry) bool {
	known := r.listed[e]
	r.listed[e] = true
	return !known
}

func (r *reader) readLines(lines []line, after line) {
	for i, l := range lines {
		next := after
		if i+1 < len(lines) {
			next = lines[i+1]
		}
		r.readLine(l, next)
	}
}

func (r *reader) readLine(l, next line) {
	if r.section != nil && r.section.endsAt(l) {
		r.closeSection()
	}
	if r.section == nil && l.pieces != nil {
		r.readLines(l.pieces, next)
		return
	}
	r.line, r.settled = l, map[string]bool{}
	defer r.leaveOutUnsettled(l)
	r.leaveTopics(l)
	if !isRow(l.text) {
		r.columns = nil
	}
	switch under := r.topic(); {
	case r.section != nil:
		r.readExcluded(l)
	case under.completed && !l.titled && !l.announces():
		r.readCompletion(under, l)
	case under.kind == workflow && l.isItem() && !under.namesWorkflow(l, next):
		r.readListedStep(under, l)
	case l.titled || l.announces():
		r.readTitle(l, next)
	case isRow(l.text) && !mayForbid(l.text):
		r.readRow(l, next)
	case next.isItem() && (!l.isItem() || next.indent > l.indent):
		r.readLeadIn(l)
	default:
		r.readSentences(sentencesOf(l.text), under.kindFor(l))
	}
}

// readTitle reads a line whose last sentence says what the lines under it are.
func (r *reader) readTitle(l, next line) {
	title, ok := r.readUpToLast(l)
	if !ok {
		return
	}
	paths, forbids := excludedBy(title)
	switch role := roleUnder(title); {
	case forbids && isBusinessRule(title, r.topic().kind):
		r.openRuleList(title, l)
	case (role == sole || role == reversible) && (l.titled || next.isItem()):
		r.openTopic(title, l)
	case forbids || excludingTitle.MatchString(title), role == excluded && len(pathsIn(title)) == 0:
		r.openSection(title, l, paths)
	case l.titled || next.isItem():
		r.openTopic(title, l)
	default:
		r.readSentence(title, r.topic().kindFor(l))
	}
}

// readLeadIn reads a line that a list follows, though it lacks the form of a title.
func (r *reader) readLeadIn(l line) {
	last, ok := r.readUpToLast(l)
	if !ok {
		return
	}
	under := r.topic()
	_, forbids := excludedBy(last)
	role, isOpen := roleUnder(last), !strings.HasSuffix(l.text, ".")
	switch hasPath := len(pathsIn(last)) > 0; {
	case role == excluded && !hasPath:
		r.openSection(last, l, nil)
	case !forbids && isOpen && (kindOf(last) != other || under.holdsWorkflows), (role == sole || role == prioritised) && !hasPath:
		r.openTopic(last, l)
	default:
		r.readSentence(last, under.kindFor(l))
		if isOpen && under.kind == other {
			r.push(&topic{extent: extentOf(l), title: last, role: role})
		}
	}
}

func (r *reader) readUpToLast(l line) (last string, ok bool) {
	sentences := sentencesOf(l.text)
	if len(sentences) == 0 {
		return "", false
	}
	r.readSentences(sentences[:len(sentences)-1], r.topic().kindFor(l))
	return sentences[len(sentences)-1], true
}

func (r *reader) readSentences(sentences []string, under kind) {
	for len(sentences) > 0 {
		taken := r.readNarrative(sentences)
		if taken == 0 {
			r.readSentence(sentences[0], under)
		}
		sentences = sentences[max(1, taken):]
	}
}

// readSentence puts a sentence in each list that it has something for, and in
// Context if those do not hold all that it says.
func (r *reader) readSentence(sentence string, under kind) {
	body := sentence
	if label, rest, cut := strings.Cut(sentence, ":"); cut && isBare(label) && kindOf(label) != other {
		under, body = kindOf(label), strings.TrimLeft(rest, "*_ ")
	}
	paths, forbids := excludedBy(sentence)
	read := readingOf(sentence)
	if forbids && !read.closes && isBusinessRule(body, under) {
		r.plan.Rules = append(r.plan.Rules, body)
		r.settle(sentence, read.asRule(), setting{accounts: ruleAccounts(sentence, under)})
		return
	}
	data, rest := dataIn(beforeProhibition(body), under)
	if len(paths) > 0 {
		more, _ := dataIn(afterProhibition(body), under)
		data = append(data, more...)
	}
	r.addData(data)
	givesData := len(data) > 0 || rest != body
	isRule := !forbids && !givesData && statesRule(body, under)
	around := setting{excluded: paths, forbids: forbids || (under != businessRules && restrains(sentence))}
	switch {
	case len(read.spans) == 0:
		read.forbids = (read.forbids && under != businessRules && (rest == body || read.closes)) || (under == limit && r.line.isItem())
	case isRule:
		// A rule's "and nothing else" is not meant for the tester.
		around.accounts, read.closes = ruleAccounts(sentence, under), read.closes && slices.Contains(read.roles, sole)
	case under == testData || under == credentials || usingVerb.MatchString(body):
		around.accounts = dataAccounts(data)
	}
	switch limits, focuses := r.settle(sentence, read, around); {
	case limits:
	case isRule && !focuses:
		r.plan.Rules = append(r.plan.Rules, body)
	case (!focuses && !givesData) || saysMore(blankPaths(rest)) || (!focuses && len(pathsIn(rest)) > 0):
		r.addContext(sentence)
	}
}

func (r *reader) addContext(sentence string) {
	if strings.ContainsFunc(sentence, isLetterOrDigit) {
		r.plan.Context = append(r.plan.Context, sentence)
	}
}

var (
	word   = regexp.MustCompile(`[\pL\pN]+`)
	filler = lexicon.MustList("grammar", "filler").Entries()
)

// saysMore reports whether text has words besides those that only introduce a path or a value.
func saysMore(text string) bool {
	return slices.ContainsFunc(word.FindAllString(strings.ToLower(text), -1), func(w string) bool { return !slices.Contains(filler, w) })
}

// isBare reports whether a title says no more than what kind of list follows.
func isBare(title string) bool {
	return (!saysMore(title) || foreignBusinessRules.Is(title)) && !strings.Contains(title, "/")
}
