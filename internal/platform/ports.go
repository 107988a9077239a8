// Package platform defines what the service needs from the place where it
// runs. Packages local and aws supply it.
package platform

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"mime"
	"time"

	"assay/internal/platform/netguard"
	"assay/internal/platform/table"
)

// Version is the release of Assay.
const Version = "0.1.0"

// Ports is one deployment's adapters.
type Ports struct {
	Table table.Table
	Blobs Blobs
	// Links is nil in a deployment whose links lead elsewhere.
	Links Links
	// CheckFiles returns nil if the deployment's own disk can be written. It is nil where there is none.
	CheckFiles func() error
	Counter    Counter
	Sealer     Sealer
	Workflow   Workflow
	// Mail is nil where none is configured.
	Mail    Mailer
	Network netguard.Network
	Clock   func() time.Time
	Logger  *slog.Logger
}

// Now is the time in UTC, to the second, as records and replies give it.
func (p Ports) Now() time.Time { return p.Clock().UTC().Truncate(time.Second) }

// ErrNoBlob means that no blob has the name.
var ErrNoBlob = errors.New("no such blob")

// Blobs stores values too large for a row. Names are slash-separated paths
// that begin with the account, or with operator for what belongs to none.
type Blobs interface {
	// Put stores data durably and atomically: a reader never sees a part of it.
	Put(ctx context.Context, name string, data []byte) error
	// PutStream is Put for content that is too large to hold in memory.
	PutStream(ctx context.Context, name string, content io.ReadSeeker) error
	// Link gives an address, perhaps relative to the API's host, from which anyone
	// can download a blob until lifetime has passed.
	Link(ctx context.Context, name string, as Download, lifetime time.Duration) (string, error)
	// Get returns a blob, or ErrNoBlob.
	Get(ctx context.Context, name string) ([]byte, error)
	// Delete removes every blob below a folder. An absent folder is no error.
	Delete(ctx context.Context, folder string) error
}

// LinkLifetime is how long a link to a blob works that an account was given.
const LinkLifetime = 5 * time.Minute

// Download says how a file is presented.
type Download struct {
	ContentType string `json:"type"`
	Filename    string `json:"filename"`
}

// Disposition is the file's Content-Disposition header.
func (d Download) Disposition() string {
	return mime.FormatMediaType("attachment", map[string]string{"filename": d.Filename})
}

// LinkPath begins the links of a deployment that serves its blobs itself. A token follows.
const LinkPath = "/v1/files/"

// Links opens the blob behind such a token.
type Links interface {
	// OpenLink returns ErrNoBlob for a token that is forged or has expired.
	OpenLink(token string) (io.ReadCloser, Download, error)
}

// Counter counts events in windows of time, apart from any transaction.
type Counter interface {
	// Add counts one event under key and returns the total so far. The key
	// names its window, and may be forgotten after until. A call that fails may have counted.
	Add(ctx context.Context, key string, until time.Time) (int, error)
}

// Sealer encrypts secrets so that they open only for the account that sealed them.
type Sealer interface {
	Seal(ctx context.Context, accountID string, plain []byte) ([]byte, error)
	Open(ctx context.Context, accountID string, sealed []byte) ([]byte, error)
}

// Execution is one attempt at driving a scan through its phases.
type Execution struct {
	AccountID string `json:"account_id"`
	ScanID    string `json:"scan_id"`
	Attempt   int    `json:"attempt"`
}

// Workflow drives scans. Both calls can be repeated.
type Workflow interface {
	// Start begins an execution, unless it is already under way.
	Start(ctx context.Context, execution Execution) error
	// Stop ends an execution, if it is under way. A step may run on for a moment.
	Stop(ctx context.Context, execution Execution) error
}
