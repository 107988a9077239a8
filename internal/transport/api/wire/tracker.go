package wire

import (
	"time"

	"assay/internal/domain/notify/ticket"
)

// Tracker is an issue tracker, without its token.
type Tracker struct {
	ID string `json:"id"`
	ticket.Settings
	Default   bool      `json:"default" doc:"It takes the tickets of scans whose project has no tracker."`
	Waiting   string    `json:"waiting,omitempty" doc:"Why it does not work until an owner adopts it."`
	CreatedBy string    `json:"created_by"`
	CreatedAt time.Time `json:"created_at"`
	UpdatedAt time.Time `json:"updated_at"`
}

// TrackerOf shows a tracker.
func TrackerOf(t ticket.Tracker) Tracker {
	return Tracker{
		ID: t.ID, Settings: t.Settings, Default: t.Default, Waiting: t.Waiting,
		CreatedBy: t.CreatedBy, CreatedAt: t.CreatedAt, UpdatedAt: t.UpdatedAt,
	}
}
