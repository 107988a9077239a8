// Package browserjob is the function in which pages run. It calls no AWS service:
// all that it knows of a scan is in the request.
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
func Handler(logger *slog.Logger) (func(context.Context, remote.Request) (remote.Response, error), error) {
	path, err := chromium.Find(os.Getenv)
	if err != nil {
		return nil, err
	}
	network := lambda.Network(os.Getenv)
	var files userCache
	return func(ctx context.Context, request remote.Request) (remote.Response, error) {
		if path == "" {
			return remote.Response{Unavailable: "the function's image has no Chromium"}, nil
		}
		if deadline, set := ctx.Deadline(); set {
			var cancel context.CancelFunc
			ctx, cancel = context.WithDeadline(ctx, deadline.Add(-timeToAnswer))
			defer cancel()
		}
		// No process or profile outlives the invocation.
		port := chromium.New(path, chromium.Options{Cache: files.of(request.Lease)})
		defer port.Close()
		response := remote.Serve(ctx, request, port, network, platform.Version)
		logger.InfoContext(ctx, "a browser job ended", "scan_id", request.Lease.Scan.ID,
			"requests", response.Receipt.Activity.Requests, "trouble", response.Result.Failure, "unavailable", response.Unavailable)
		return response, nil
	}, nil
}

// userCache are the scripts and styles of the latest job, for the same user's next.
type userCache struct {
	user  [sha256.Size]byte
	cache *chromium.Cache
}

func (k *userCache) of(lease gate.Lease) *chromium.Cache {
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
