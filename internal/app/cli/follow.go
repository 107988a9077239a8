package cli

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"assay/internal/domain/scan"
	"assay/internal/platform/english"
	"assay/internal/transport/api/wire"
	"assay/internal/transport/client"
)

func scanPath(id string, rest ...string) string {
	return strings.Join(append([]string{"/scans", url.PathEscape(id)}, rest...), "/")
}

// runScan starts a scan, follows it to its end, and collects its result. When
// ctx ends, the scan is cancelled, and the result holds what it had found.
func runScan(ctx context.Context, env Env, c *client.Client, request scan.Request) (result, error) {
	progress := env.printer(env.Stderr)
	if err := uploadBaseline(ctx, progress, c, &request); err != nil {
		return result{}, err
	}
	// A creation that was cut short could leave a scan that no one cancels.
	lasting := context.WithoutCancel(ctx)
	created, err := client.Call[wire.CreatedScan](lasting, c, http.MethodPost, "/scans", request)
	if err != nil {
		return result{}, err
	}
	progress.line("%s %s in %s mode, as %s", either(created.DryRun, "Dry run of", "Scanning"), created.Target, created.Mode, created.ID)
	printWebhookNotes(progress, created.Webhooks)
	err = follow(ctx, env, c, created.ID)
	if ctx.Err() != nil {
		progress.line("Interrupted: cancelling the scan")
		_, err = client.Call[wire.Scan](lasting, c, http.MethodPost, scanPath(created.ID, "cancel"), nil)
		if status, statusErr := scanStatus(lasting, c, created.ID); statusErr == nil && status.Status.Ended() {
			err = nil // it ended by itself meanwhile
		}
	}
	if err != nil {
		return result{}, fmt.Errorf("%s may still be running: %w", created.ID, err)
	}
	return collect(lasting, progress, c, created.ID)
}

func scanStatus(ctx context.Context, c *client.Client, id string) (wire.ScanStatus, error) {
	return client.Call[wire.ScanStatus](ctx, c, http.MethodGet, scanPath(id, "status"), nil)
}

// follow shows a scan's progress until it ends: on a terminal as one changing
// line, and elsewhere as a line for each phase and each tenth.
func follow(ctx context.Context, env Env, c *client.Client, id string) error {
	const clearLine = "\r\x1b[K"
	width, shown := env.terminalWidth(env.Stderr), ""
	if width > 0 {
		defer fmt.Fprint(env.Stderr, clearLine)
	}
	for {
		status, err := scanStatus(ctx, c, id)
		if err != nil || status.Status.Ended() {
			return err
		}
		line := inert(progressLine(status))
		if milestone := fmt.Sprint(status.CurrentPhase, status.Progress/10); width > 0 {
			fmt.Fprint(env.Stderr, clearLine, line[:min(len(line), width-1)])
		} else if milestone != shown {
			shown = milestone
			fmt.Fprintln(env.Stderr, line)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(c.PollInterval()):
		}
	}
}

func progressLine(status wire.ScanStatus) string {
	const cells = 20
	filled := min(max(status.Progress, 0), 100) * cells / 100
	bar := fmt.Sprintf("[%s%s] %3d%%", strings.Repeat("#", filled), strings.Repeat(".", cells-filled), status.Progress)
	if status.Status == scan.Queued {
		return bar + "  queued"
	}
	count := status.FindingsCount
	return fmt.Sprintf("%s  %s, %s, %s", bar, strings.ReplaceAll(string(status.CurrentPhase), "_", " "),
		english.Count(status.Requests, "request"), english.Count(count.Critical+count.High+count.Medium+count.Low, "finding"))
}
