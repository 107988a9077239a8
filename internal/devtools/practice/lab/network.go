package lab

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"strconv"
	"sync"
	"sync/atomic"
)

// DialOnly gives a dialer that reaches one address.
func DialOnly(site string) func(context.Context, string, string) (net.Conn, error) {
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		if address != site {
			return nil, errors.New("not the practice site")
		}
		return new(net.Dialer).DialContext(ctx, network, address)
	}
}

// Callback stands in for the service's own route, on loopback.
type Callback struct {
	*httptest.Server
	issued atomic.Int64
	called sync.Map
}

// NewCallback starts one, which the caller closes.
func NewCallback() *Callback {
	c := new(Callback)
	c.Server = httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		c.called.Store("http://"+r.Host+r.URL.Path, true)
	}))
	return c
}

// Issue implements check.Callback.
func (c *Callback) Issue(context.Context) (string, error) {
	return c.URL + "/callback/" + strconv.FormatInt(c.issued.Add(1), 10), nil
}

// Called implements check.Callback.
func (c *Callback) Called(_ context.Context, address string) (bool, error) {
	_, called := c.called.Load(address)
	return called, nil
}
