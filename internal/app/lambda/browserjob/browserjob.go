// Package browserjob is the function in which pages run. It calls no AWS service:
// all that it knows of a scan is in the order.
package browserjob

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"log/slog"
	"os"
	"time"

	"assay/internal/app/lambda"
	"assay/internal/platform"
	"assay/internal/scanner/browser/chromium"
	"assay/internal/scanner/browser/remote"
	"assay/internal/scanner/gate"
)

// timeToAnswer is kept back from the invocation, to stop Chromium and report.
const timeToAnswer = 30 * time.Second

// Handler builds the function. Lambda gives it one invocation at a time.
func Handler(logger *slog.Logger) (func(context.Context, remote.Order) (remote.Report, error), error) {
	path, err := chromium.Find(os.Getenv)
	if err != nil {
		return nil, err
	}
	network := lambda.Network(os.Getenv)
	var files keptFiles
	return func(ctx context.Context, order remote.Order) (remote.Report, error) {
		if path == "" {
			return remote.Report{Unavailable: "the function's image has no Chromium"}, nil
		}
		if deadline, set := ctx.Deadline(); set {
			var cancel context.CancelFunc
			ctx, cancel = context.WithDeadline(ctx, deadline.Add(-timeToAnswer))
			defer cancel()
		}
		// No process or profile outlives the invocation.
		port := chromium.New(path, chromium.Options{Cache: files.of(order.Lease)})
		defer port.Close()
		report := remote.Serve(ctx, order, port, network, platform.Version)
		logger.InfoContext(ctx, "a browser job ended", "scan_id", order.Lease.Scan.ID,
			"requests", report.Receipt.Activity.Requests, "trouble", report.Result.Trouble, "unavailable", report.Unavailable)
		return report, nil
	}, nil
}

// keptFiles are the scripts and styles of the latest job, for the same user's next.
type keptFiles struct {
	user  [sha256.Size]byte
	cache *chromium.Cache
}

func (k *keptFiles) of(lease gate.Lease) *chromium.Cache {
	// A user is known by what was given and what the login earned. Other cookies change all the time.
	identity := lease.Session
	identity.Cookies = nil
	for _, c := range lease.Session.Cookies {
		if c.Login {
			identity.Cookies = append(identity.Cookies, c)
		}
	}
	encoded, err := json.Marshal(gate.Lease{Scan: lease.Scan, Session: identity, Reach: lease.Reach})
	if user := sha256.Sum256(encoded); err != nil || user != k.user {
		k.user, k.cache = user, &chromium.Cache{}
	}
	return k.cache
}
