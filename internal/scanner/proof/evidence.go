package proof

import (
	"cmp"
	"net/http"
	"strings"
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
	// margin is kept on each side of the evidence.
	margin = 160
)

const ellipsis = "…"

// recorder makes exchanges fit to be stored and shown. It always redacts before
// it cuts, since half a secret is not recognised.
type recorder struct{ redactor *redact.Redactor }

func (r recorder) text(text string, limit int) string { return cut(r.redactor.Text(text), 0, limit) }

// name is for parts of a finding's identity, which masking must not alter.
func (r recorder) name(name string) string { return cut(r.redactor.Secrets(name), 0, maxLine) }

func (r recorder) evidence(attempt check.Attempt) outcome.Evidence {
	evidence := outcome.Evidence{
		Request:     r.request(attempt.Probe),
		Response:    r.response(attempt.Probe, attempt),
		CurlCommand: cmp.Or(attempt.Command, curlCommand(attempt.Probe, r.redactor)),
	}
	evidence.Response.Evidence = r.text(formtoken.Hide(attempt.Evidence, attempt.Probe.Reply.Text()), maxLine)
	if attempt.Control != nil {
		evidence.Control = &outcome.Exchange{Request: r.request(*attempt.Control), Response: r.response(*attempt.Control, attempt)}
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

// response keeps of the body only what surrounds the evidence, and so nothing
// of a control's.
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
	body := r.redactor.Text(formtoken.Hide(reply.Text(), reply.Text()))
	shown := r.redactor.Text(formtoken.Hide(attempt.Evidence, reply.Text()))
	start := strings.Index(body, shown)
	if start < 0 {
		return recorded
	}
	end := start + min(len(shown), maxLine)
	if attempt.Excerpt == check.AroundEvidence {
		start, end = max(0, start-margin), end+margin
	}
	recorded.Body = cut(body, start, end)
	return recorded
}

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
