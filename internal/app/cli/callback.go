package cli

import (
	"context"
	"errors"
	"net"
	"net/http"
	"time"

	"assay/internal/app/local"
	"assay/internal/platform/netguard"
	"assay/internal/transport/api"
)

// openWithCallbacks opens a deployment that serves no API, but takes callbacks from targets on loopback.
func openWithCallbacks(ctx context.Context, config local.Config) (_ *local.Deployment, closeDeployment func() error, err error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		// Everything but the proof of a server-side fetch works without a port.
		h, err := local.Open(ctx, config)
		return h, func() error { return h.Close() }, err
	}
	config.Settings.CallbackURL = "http://" + listener.Addr().String()
	if config.Network.Own, err = netguard.OwnAddresses(listener.Addr()); err != nil {
		return nil, nil, errors.Join(err, listener.Close())
	}
	h, err := local.Open(ctx, config)
	if err != nil {
		return nil, nil, errors.Join(err, listener.Close())
	}
	server := &http.Server{Handler: api.CallbackHandler(h.Service), ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = server.Serve(listener) }() // It ends with Close.
	return h, func() error { return errors.Join(server.Close(), h.Close()) }, nil
}
