package ticket

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptrace"
	"strings"
	"sync/atomic"
	"time"

	"assay/internal/domain/finding"
	"assay/internal/platform"
	"assay/internal/platform/english"
	"assay/internal/scanmodel/outcome"
)

// remote is a tracker's API. What goes wrong there is a *trouble. Call check before the others.
type remote interface {
	// check finds out, without writing, whether issues can and may be filed.
	check(ctx context.Context) error
	// find gives the oldest issue with the marker, made no earlier than since, or else the zero link.
	find(ctx context.Context, marker string, since time.Time) (finding.TicketLink, error)
	// lag is how long after an issue was sent find may still miss it.
	lag() time.Duration
	create(ctx context.Context, content issue) (finding.TicketLink, error)
}

// connection makes a tracker's requests.
type connection struct {
	Settings
	client *http.Client
	header http.Header
	// secrets are kept out of what the tracker is quoted as saying.
	secrets []string
	now     func() time.Time
}

func (s Service) connect(settings Settings, token string, timeout time.Duration) remote {
	l := connection{Settings: settings, client: s.Guard.Client(timeout), header: http.Header{}, secrets: []string{token}, now: s.Clock}
	l.header.Set("User-Agent", "Assay/"+platform.Version)
	if settings.Kind == GitHub {
		l.header.Set("Accept", "application/vnd.github+json")
		l.header.Set("Authorization", "Bearer "+token)
		return github{l}
	}
	basic := base64.StdEncoding.EncodeToString([]byte(settings.Email + ":" + token))
	l.header.Set("Accept", "application/json")
	l.header.Set("Authorization", "Basic "+basic)
	l.secrets = append(l.secrets, basic)
	return &jira{connection: l}
}

// maxReply holds a page of the longest issues.
const maxReply = 16 << 20

func (l connection) get(ctx context.Context, path string, into any) error {
	return l.do(ctx, http.MethodGet, path, nil, into)
}

func (l connection) post(ctx context.Context, path string, body, into any) error {
	payload, err := json.Marshal(body)
	if err != nil {
		return err
	}
	return l.do(ctx, http.MethodPost, path, payload, into)
}

func (l connection) do(ctx context.Context, method, path string, payload []byte, into any) error {
	var connected atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }})
	request, err := http.NewRequestWithContext(ctx, method, l.URL+path, bytes.NewReader(payload))
	if err != nil {
		return err
	}
	if request.Header = l.header.Clone(); payload != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	response, err := l.client.Do(request)
	if err != nil {
		return l.unanswered(err, connected.Load())
	}
	defer func() { _ = response.Body.Close() }() // it was only read
	body, err := io.ReadAll(io.LimitReader(response.Body, maxReply))
	switch {
	case response.StatusCode/100 != 2:
		return l.refused(response, l.quote(body))
	case err != nil:
		return l.unanswered(err, true)
	case json.Unmarshal(body, into) != nil:
		return l.malformed()
	}
	return nil
}

// quote gives the explanation in either product's error reply, or "".
func (l connection) quote(body []byte) string {
	said := explanation(body)
	for _, secret := range l.secrets {
		said = strings.ReplaceAll(said, secret, outcome.Redacted)
	}
	return english.FitUTF16(oneLine(said), 300)
}
