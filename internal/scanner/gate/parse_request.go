package gate

import (
	"bytes"
	"encoding/json"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"assay/internal/scanmodel/scope"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/endpoint/pathshape"
	"assay/internal/scanner/lexicon"
	"assay/internal/scanner/page/jsonscan"
)

// A phrase longer than this is prose, such as an article's title, and only its ends can be a command.
const longestCommand = 4

// longestName bounds the text that is looked up in the lexicon.
const longestName = 400

// AnyMarker matches a scan's marker, whose random digits could spell a word such as "add".

// parsedRequest is a request reduced to the evidence of its effect.
type parsedRequest struct {
	// methods holds the request's method and any override.
	methods   []string
	control   endpoint.Control
	label     lexicon.Phrase
	labelText string
	// confirmed is set when the label holds Confirmed.
	confirmed bool
	path      string
	segments  []segment
	// otherSegments are those of the fully decoded path, where that differs.
	otherSegments []segment
	fields        []field
	// actions and pages are the values of the fields that select one.
	actions, pages []lexicon.Phrase
	graphQL        graphQL
	uploads        bool
	// varied is set for a probe, whose made-up values say nothing of its effect.
	varied bool
	// lostTokens is set for a probe that is sent without the values which its original takes from the form's page.
	lostTokens bool
}

// segment is one step of a path. An id has no words.
type segment struct {
	words lexicon.Phrase
	isID  bool
}

type field struct {
	name, value string
	words       lexicon.Phrase
}

func parseRequest(req endpoint.Request, u *url.URL) parsedRequest {
	r := parsedRequest{methods: []string{strings.ToUpper(req.Method)}, control: req.Control, path: u.Path, varied: req.Original != nil}
	r.lostTokens = req.Token == nil && req.Plain().Token != nil
	label := endpoint.WithoutConfirmation(req.Label)
	r.labelText, r.confirmed = strings.TrimSpace(label), label != req.Label
	// A slash joins two verbs.
	r.label = wordsOf(strings.ReplaceAll(label, "/", " & "))
	if req.Control.Fillable && r.label.Has(lexicon.Remark) && r.label.Is(lexicon.Publish, lexicon.Remark) {
		r.label = r.label.Without(lexicon.Publish).Known()
	}
	for name, values := range req.Header {
		if strings.Contains(strings.ToLower(name), "method") && wordsOf(name).Is(lexicon.MethodField) {
			for _, value := range values {
				r.addOverride(value)
			}
		}
	}
	// The first keeps the letter case that separates words.
	r.segments = segmentsOf(u.Path)
	if decoded := scope.Normalize(u.RawPath); !strings.EqualFold(decoded, u.Path) {
		r.otherSegments = segmentsOf(decoded)
	}
	r.addPairs(u.RawQuery)
	r.addBody(req.Header, req.Body)
	r.graphQL = readGraphQL(req, r.fields)
	return r
}

func wordsOf(text string) lexicon.Phrase {
	return lexicon.ReadName(AnyMarker.ReplaceAllString(text[:min(len(text), longestName)], " "))
}

func segmentsOf(path string) []segment {
	var segments []segment
	for step := range strings.SplitSeq(path, "/") {
		switch shape := pathshape.OfValue(step); {
		case step == "":
		case strings.HasPrefix(shape, pathshape.Variable):
			segments = append(segments, segment{isID: true})
		default:
			segments = append(segments, segment{words: wordsOf(step)})
		}
	}
	return segments
}

// addOverride takes value for a method, and reports whether it is one that an override may ask for.
func (r *parsedRequest) addOverride(value string) bool {
	method := strings.ToUpper(strings.TrimSpace(value))
	if !slices.Contains([]string{http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete}, method) {
		return false
	}
	r.methods = append(r.methods, method)
	return true
}

func (r *parsedRequest) addField(name, value string) {
	f := field{name, value, wordsOf(name)}
	r.fields = append(r.fields, f)
	if f.words.Is(lexicon.MethodField) && r.addOverride(value) {
		return
	}
	repeatsLabel := r.control.Form && value == r.labelText
	// A payload may hold words, as SQL does, but selects no action by them.
	isPayload := r.varied && strings.ContainsAny(value, `'"<(=;|{`)
	if !f.selects() || AnyMarker.FindString(value) == value || repeatsLabel || isPayload {
		return
	}
	for _, step := range segmentsOf(value) {
		switch {
		case step.isID:
		case f.words.Ends(lexicon.PageField):
			r.pages = append(r.pages, step.words)
		default:
			r.actions = append(r.actions, step.words)
		}
	}
}

// selects reports whether the field's value chooses an action or a page.
func (f field) selects() bool {
	const longest = 2
	return f.words.Len() <= longest && f.words.Ends(lexicon.ActionField, lexicon.PageField)
}

// SelectsAction reports whether a parameter is named like one whose value chooses an action or a page.
func SelectsAction(name string) bool { return field{words: wordsOf(name)}.selects() }

func (r *parsedRequest) addPairs(encoded string) {
	for pair := range strings.FieldsFuncSeq(encoded, func(c rune) bool { return c == '&' }) {
		name, value, _ := strings.Cut(pair, "=")
		r.addField(endpoint.Unescape(name), endpoint.Unescape(value))
	}
}

func (r *parsedRequest) addBody(header http.Header, body []byte) {
	_, params, _ := mime.ParseMediaType(header.Get("Content-Type")) // Without a type, the body's own form decides.
	switch {
	case len(body) == 0:
	case params["boundary"] != "":
		parts := multipart.NewReader(bytes.NewReader(body), params["boundary"])
		for part, err := parts.NextRawPart(); err == nil; part, err = parts.NextRawPart() {
			value, _ := io.ReadAll(part) // A broken part is judged by what could be read.
			r.addField(part.FormName(), string(value))
			r.uploads = r.uploads || part.FileName() != ""
		}
	case json.Valid(body):
		r.addJSON(body)
	case endpoint.IsPlainForm(r.control, header):
		r.addPairs(strings.ReplaceAll(string(body), "\r\n", "&"))
	case strings.HasSuffix(endpoint.MediaType(header), "xml"):
		r.addXML(body)
	default:
		r.addPairs(string(body))
	}
}

// addJSON takes each scalar for a field, under the name of its nearest member. An object or a null is a field with no value.
func (r *parsedRequest) addJSON(body []byte) {
	for token := range jsonscan.Tokens(string(body)) {
		if name := token.Member(); token.Kind == 'n' || token.Kind == '{' && name != "" {
			r.addField(name, "")
		} else if token.IsScalar() {
			r.addField(name, token.Text)
		}
	}
}

// xmlElement matches a start tag's local name, and the text that follows the tag.
var xmlElement = regexp.MustCompile(`<(?:[\w.-]+:)?([\pL_][^\s/<>]*)[^<>]*>([^<]*)`)

func (r *parsedRequest) addXML(body []byte) {
	for _, m := range xmlElement.FindAllSubmatch(body, -1) {
		r.addField(string(m[1]), strings.TrimSpace(string(m[2])))
	}
}

func isSafe(method string) bool {
	return method == http.MethodGet || method == http.MethodHead || method == http.MethodOptions
}

// submits reports whether the method, an override or a GraphQL mutation says that the request is more than a GET.
func (r parsedRequest) submits() bool {
	return r.graphQL.mutates || slices.ContainsFunc(r.methods, func(method string) bool { return !isSafe(method) })
}

func (r parsedRequest) uses(methods ...string) bool {
	return slices.ContainsFunc(r.methods, func(method string) bool { return slices.Contains(methods, method) })
}

// last gives the words of the path's last segment, which are none for an id.
func (r parsedRequest) last() lexicon.Phrase { return r.fromEnd(0).words }

func (r parsedRequest) fromEnd(steps int) segment {
	if steps >= len(r.segments) {
		return segment{}
	}
	return r.segments[len(r.segments)-1-steps]
}

// lastNamed gives the words of the last segment that is no id.
func (r parsedRequest) lastNamed() lexicon.Phrase {
	for _, s := range slices.Backward(r.segments) {
		if !s.isID {
			return s.words
		}
	}
	return lexicon.Phrase{}
}

// verbs are the places besides the label that say what the request does.
func (r parsedRequest) verbs() []lexicon.Phrase {
	return slices.Concat([]lexicon.Phrase{r.lastNamed()}, r.actions, r.pages)
}

// says reports whether the label, the path or a field that selects has one of the concepts.
func (r parsedRequest) says(concepts ...lexicon.Concept) bool {
	_, found := r.find(concepts...)
	return found
}

func (r parsedRequest) find(concepts ...lexicon.Concept) (lexicon.Match, bool) {
	// The label of a submission is a button's or an operation's, and never an article's title.
	if m, found := r.label.Find(concepts...); found && (r.submits() || r.control.Form || r.control.Scripted) {
		return m, true
	}
	commands := slices.Concat([]lexicon.Phrase{r.label}, r.actions, r.pages)
	for _, s := range slices.Concat(r.segments, r.otherSegments) {
		commands = append(commands, s.words)
	}
	for _, command := range slices.Concat(commands, r.graphQL.mutations) {
		if command.Len() > longestCommand {
			command = command.Edges()
		}
		if m, found := command.Find(concepts...); found {
			return m, true
		}
	}
	return lexicon.Match{}, false
}

func (r parsedRequest) countFields(is func(field) bool) int {
	count := 0
	for _, f := range r.fields {
		if is(f) {
			count++
		}
	}
	return count
}

func (r parsedRequest) hasField(is func(field) bool) bool { return slices.ContainsFunc(r.fields, is) }

// named gives the test of whether a field's name has one of the concepts.
func named(concepts ...lexicon.Concept) func(field) bool {
	return func(f field) bool { return f.words.Has(concepts...) }
}

// valued gives the test of whether a field's value is the concept.
func valued(concept lexicon.Concept) func(field) bool {
	return func(f field) bool { return wordsOf(f.value).Is(concept) }
}

func isMarked(f field) bool { return AnyMarker.MatchString(f.value) }

// isKey recognises the field that names the record itself. One such as post_id may only name the parent of a new record.
func isKey(f field) bool { return f.value != "" && f.words.Is(lexicon.Identifier) }

// namesRecord reports whether the request is aimed at one record.
func (r parsedRequest) namesRecord() bool { return r.fromEnd(0).isID || r.hasField(isKey) }

func anyHas(phrases []lexicon.Phrase, concepts ...lexicon.Concept) bool {
	return slices.ContainsFunc(phrases, func(p lexicon.Phrase) bool { return p.Has(concepts...) })
}
