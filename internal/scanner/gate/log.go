package gate

import (
	"net/url"
	"slices"
	"strings"
	"time"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/lexicon"
	"assay/internal/scanner/redact"
)

// entryBytes is about what an entry of the log takes besides its texts.
const entryBytes = 150

// requestLog is a log with the room that it has used.
type requestLog struct {
	outcome.RequestLog
	ReadBytes  int `json:"read_bytes,omitempty"`
	WriteBytes int `json:"write_bytes,omitempty"`
}

// room gives the counters of an effect's entries, and reports whether another fits.
func (l *requestLog) room(effect outcome.Effect) (used, omitted *int, fits bool) {
	if effect == outcome.Read || effect == outcome.Query {
		return &l.ReadBytes, &l.OmittedReads, l.ReadBytes < outcome.MaxLoggedReadBytes
	}
	return &l.WriteBytes, &l.OmittedWrites, l.WriteBytes < outcome.MaxLoggedWriteBytes
}

func (l *requestLog) add(entry outcome.SentRequest) {
	used, omitted, fits := l.room(entry.Effect)
	if !fits {
		*omitted++
		return
	}
	*used += entryBytes + len(entry.URL) + len(entry.Body)
	for name, value := range entry.Headers {
		*used += len(name) + len(value)
	}
	l.Entries = append(l.Entries, entry)
}

// RequestLog lists what the scan has sent so far.
func (g *Gate) RequestLog() outcome.RequestLog {
	g.mu.Lock()
	log := g.activity.Log.RequestLog
	g.mu.Unlock()
	log.Entries = append([]outcome.SentRequest{}, log.Entries...)
	for i := range log.Entries {
		log.Entries[i] = g.redacted(log.Entries[i])
	}
	slices.SortStableFunc(log.Entries, func(a, b outcome.SentRequest) int { return a.At.Compare(b.At) })
	return log
}

// redacted is applied again when the log is read, since a value may have proved secret only later.
func (g *Gate) redacted(entry outcome.SentRequest) outcome.SentRequest {
	cut := func(text string) string {
		text = g.redactor.Text(text)
		return strings.Clone(strings.ToValidUTF8(text[:min(len(text), outcome.MaxLoggedText)], ""))
	}
	entry.URL, entry.Body = cut(entry.URL), cut(entry.Body)
	headers := entry.Headers
	entry.Headers = nil
	for name, value := range headers {
		if entry.Headers == nil {
			entry.Headers = map[string]string{}
		}
		entry.Headers[g.redactor.Name(name)] = cut(value)
	}
	return entry
}

// logRequest takes a nil resp for a request that got no reply.
func (g *Gate) logRequest(req endpoint.Request, effect outcome.Effect, at time.Time, resp *endpoint.Response) {
	entry := outcome.SentRequest{At: at.UTC(), Method: req.Method, Effect: effect}
	g.mu.Lock()
	_, _, fits := g.activity.Log.room(effect)
	g.mu.Unlock()
	if fits {
		entry.URL, entry.Body = g.withoutCredentials(req)
		entry.Headers = ownHeaders(req)
		entry = g.redacted(entry)
	}
	if resp != nil {
		kind := resp.MediaType()
		entry.Status, entry.ReplyBytes, entry.Elapsed = resp.Status, len(resp.Body), resp.Elapsed
		entry.MediaType = strings.Clone(strings.ToValidUTF8(kind[:min(len(kind), entryBytes/2)], ""))
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.activity.Log.add(entry)
}

// withoutCredentials hides by their fields the passwords and tokens that the redactor does not know.
// A login's values are all left out, since any may be one.
func (g *Gate) withoutCredentials(req endpoint.Request) (address, body string) {
	u, err := parseTarget(req.URL)
	if err != nil {
		return "", ""
	}
	address, body = req.URL, string(req.Body)
	if g.login != nil {
		if address, _, _ = strings.Cut(address, "?"); body != "" {
			body = outcome.Redacted
		}
		return address, body
	}
	if u.RawQuery == "" && body == "" {
		return address, ""
	}
	path, query, _ := strings.Cut(address, "?")
	for _, f := range parseRequest(req, u).fields {
		unknownToken := !f.words.Has(lexicon.Identifier) && redact.LooksRandom(f.value)
		if f.value != "" && !isMarked(f) && (unknownToken || redact.MayBeSecretName(f.name[:min(len(f.name), longestName)])) {
			hide := strings.NewReplacer(f.value, outcome.Redacted, url.QueryEscape(f.value), outcome.Redacted)
			query, body = hide.Replace(query), hide.Replace(body)
		}
	}
	return strings.TrimSuffix(path+"?"+query, "?"), body
}

// ownHeaders gives the body's type, and the headers that a probe varies.
func ownHeaders(req endpoint.Request) map[string]string {
	headers := map[string]string{}
	for name := range req.Header {
		value := req.Header.Get(name)
		isVaried := req.Original != nil && value != req.Original.Header.Get(name) && !wordsOf(name).Has(lexicon.Token)
		if name == "Content-Type" || isVaried {
			headers[name] = value
		}
	}
	return headers
}
