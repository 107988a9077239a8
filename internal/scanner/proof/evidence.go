package proof

import (
	"cmp"
	"net/http"
	"strings"
	"unicode"
	"unicode/utf8"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanner/check"
	"assay/internal/scanner/page/formtoken"
	"assay/internal/scanner/page/stacktrace"
	"assay/internal/scanner/redact"
)

// Bounds on what a finding keeps, in bytes.
const (
	maxLine = 600
	maxURL  = 2048
	maxBody = 4096
	// margin is the most that is kept on each side of the evidence.
	margin = 60
	// searched is what is redacted on each side of it, so that a secret in the margin is seen whole, and with its name.
	searched = 16 << 10
)

const ellipsis = "…"

// recorder makes exchanges fit to be stored and shown. It always redacts before
// it cuts, since half a secret is not recognised.
type recorder struct{ redactor *redact.Redactor }

func (r recorder) text(text string, limit int) string {
	return cut(r.redactor.Text(unfilled(text)), 0, limit)
}

// name is for parts of a finding's identity, which masking must not alter.
func (r recorder) name(name string) string { return asShown(r.redactor.Name(name)) }

func (r recorder) evidence(attempt check.Attempt) outcome.Evidence {
	evidence := outcome.Evidence{
		Request:     r.request(attempt.Probe),
		Response:    r.response(attempt.Probe, attempt),
		CurlCommand: cmp.Or(attempt.Command, unfilled(curlCommand(attempt.Probe, r.redactor))),
	}
	evidence.Response.Evidence = r.text(formtoken.Hide(attempt.Evidence, attempt.Probe.Reply.Text()), maxLine)
	if attempt.Control != nil {
		evidence.Control = &outcome.Exchange{Request: r.request(*attempt.Control), Response: r.response(*attempt.Control, attempt)}
		if control := &evidence.Control.Response; control.Body == "" && evidence.Response.Body != "" {
			control.Body = r.counterpart(attempt)
		}
	}
	return evidence
}

// source reads a stack trace that the probe provoked. One that the control shows too is only the page's content.
func (r recorder) source(attempt check.Attempt) *outcome.Source {
	if attempt.Control == nil && attempt.Probe.Reply.Status < http.StatusBadRequest {
		return nil
	}
	file, line := stacktrace.Innermost(attempt.Probe.Reply.Text())
	if attempt.Control != nil && file != "" {
		if usual, usualLine := stacktrace.Innermost(attempt.Control.Reply.Text()); usual == file && usualLine == line {
			return nil
		}
	}
	if file == "" {
		return nil
	}
	return &outcome.Source{File: r.text(file, maxLine), Line: line, ShownBy: "stack_trace"}
}

func (r recorder) request(exchange check.Exchange) outcome.RecordedRequest {
	request := exchange.Request
	headers := map[string]string{}
	for name, values := range request.Header {
		headers[r.name(name)] = r.text(strings.Join(values, ", "), maxLine)
	}
	for _, credential := range exchange.Reply.Credentials {
		if credential.Header == "" {
			continue
		}
		name, value := http.CanonicalHeaderKey(credential.Header), credential.Prefix+outcome.Redacted
		if own := headers[name]; name == "Cookie" && own != "" {
			value = own + "; " + value
		}
		headers[name] = value
	}
	return outcome.RecordedRequest{
		Method: request.Method, URL: r.text(request.URL, maxURL),
		Headers: headers, Body: r.text(string(request.Body), maxBody),
	}
}

// response keeps of the body only what surrounds the evidence.
func (r recorder) response(exchange check.Exchange, attempt check.Attempt) outcome.RecordedResponse {
	reply := exchange.Reply
	recorded := outcome.RecordedResponse{Status: reply.Status, Headers: map[string]string{}}
	for _, name := range append([]string{"Content-Type"}, attempt.Headers...) {
		if values := reply.Header.Values(name); len(values) > 0 {
			recorded.Headers[name] = r.text(strings.Join(values, ", "), maxLine)
		}
	}
	if attempt.Excerpt == check.NoBody {
		return recorded
	}
	body, start, end := r.locate(reply.Text(), attempt.Evidence)
	if start < 0 {
		return recorded
	}
	if attempt.Excerpt == check.AroundEvidence {
		start, end = start-len(leadIn(body[:start])), end+len(leadOut(body[end:]))
	}
	recorded.Body = cut(body, start, end)
	return recorded
}

// locate gives the redacted surroundings of the evidence, and its place in them. Start is negative if the reply lacks it.
func (r recorder) locate(reply, evidence string) (body string, start, end int) {
	body, shown := formtoken.Hide(reply, reply), formtoken.Hide(evidence, reply)
	if start = strings.Index(body, shown); start < 0 {
		return "", start, 0
	}
	body, shown = r.redactor.Text(body[max(0, start-searched):min(len(body), start+len(shown)+searched)]), r.redactor.Text(shown)
	start = strings.Index(body, shown)
	return body, start, start + min(len(shown), maxLine)
}

// leadIn gives the end of the text before the evidence: from the nearest tag or the line's start, and otherwise a few words.
func leadIn(before string) string {
	near := before[max(0, len(before)-margin):]
	switch at := strings.LastIndexAny(near, "<\n"); {
	case at >= 0:
		return strings.TrimPrefix(near[at:], "\n")
	case len(near) < len(before):
		return strings.TrimLeftFunc(near, isWordRune)
	default:
		return near
	}
}

// leadOut is leadIn for the text after it.
func leadOut(after string) string {
	near := after[:min(len(after), margin)]
	switch at := strings.IndexAny(near, ">\n"); {
	case at >= 0:
		return strings.TrimSuffix(near[:at+1], "\n")
	case len(near) < len(after):
		return strings.TrimRightFunc(near, isWordRune)
	default:
		return near
	}
}

func isWordRune(r rune) bool { return r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r)) }

// cut gives text[start:end] as valid UTF-8, with a mark where more stood.
func cut(text string, start, end int) string {
	end = min(end, len(text))
	for start < end && start > 0 && !utf8.RuneStart(text[start]) {
		start++
	}
	for end > start && end < len(text) && !utf8.RuneStart(text[end]) {
		end--
	}
	piece := strings.ToValidUTF8(text[start:end], "\uFFFD")
	if start > 0 {
		piece = ellipsis + piece
	}
	if end < len(text) {
		piece += ellipsis
	}
	return piece
}

func (r recorder) rule(seen *outcome.BrokenRule) *outcome.BrokenRule {
	if seen == nil {
		return nil
	}
	rule := &outcome.BrokenRule{ID: seen.ID, VouchedBy: seen.VouchedBy,
		Statement: r.text(seen.Statement, maxLine), Effect: r.text(seen.Effect, maxLine)}
	for _, step := range seen.Steps {
		rule.Steps = append(rule.Steps, r.text(step, maxLine))
	}
	return rule
}
