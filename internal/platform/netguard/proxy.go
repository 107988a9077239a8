package netguard

import (
	"bufio"
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"
)

const (
	// tunnelTimeout is shorter than the wait for a target's reply, so that a silent proxy is not taken for a slow target.
	tunnelTimeout  = 5 * time.Second
	maxTunnelReply = 64 << 10
)

// Proxy is the operator's HTTP proxy. Every connection through it is a CONNECT tunnel, for plain HTTP too:
// a request in absolute form would leave it to the proxy to resolve the name.
type Proxy struct {
	// ByName asks for the tunnel by the target's name. The proxy may then reach another address than the one that was checked.
	ByName bool
	// CAPEM holds the authorities with which the proxy signs when it intercepts TLS, or is "".
	CAPEM string

	host string
	port uint16
	// authorization is a secret, or "".
	authorization string
}

// ParseProxy reads http://[USER:PASSWORD@]HOST[:PORT]. Its error quotes none of the text.
func ParseProxy(text string) (*Proxy, error) {
	malformed := errors.New("must look like http://HOST:PORT or http://USER:PASSWORD@HOST:PORT, with any of / ? # % in the login encoded")
	if !strings.Contains(text, "://") {
		text = "http://" + text
	}
	u, err := url.Parse(text)
	if err != nil || u.Scheme != "http" || strings.Trim(u.Path, "/") != "" || strings.ContainsAny(text, "?#") {
		return nil, malformed
	}
	host, port, err := SplitHostPort(u.Host)
	if err != nil {
		return nil, malformed
	}
	p := &Proxy{host: host, port: cmp.Or(port, 80)}
	if u.User != nil {
		password, _ := u.User.Password()
		p.authorization = "Basic " + base64.StdEncoding.EncodeToString([]byte(u.User.Username()+":"+password))
	}
	return p, nil
}

// String gives the proxy's address, without its credentials.
func (p *Proxy) String() string { return "http://" + JoinHostPort(p.host, p.port) }

// ProxyError says that the proxy opened no tunnel. It is safe to show to an account, and
// wraps no cause, since a closed port or a timeout of the proxy says nothing of the target.
type ProxyError struct{ reason string }

func (e *ProxyError) Error() string { return "the operator's proxy (--proxy) " + e.reason }

// tunnel connects to an address of host that the guard has permitted.
func (p *Proxy) tunnel(ctx context.Context, network Network, host string, to netip.AddrPort) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, tunnelTimeout)
	defer cancel()
	addrs, err := network.Resolve(ctx, p.host)
	if err != nil {
		return nil, &ProxyError{"has a name that does not resolve"}
	}
	if reason := p.whyNot(addrs, to); reason != "" {
		return nil, &RefusedError{Host: JoinHostPort(host, to.Port()), Reason: reason, Final: true}
	}
	direct := Guard{Network: network, Rules: []Rule{{name: p.host, port: p.port}}}
	conn, err := direct.dialPermitted(ctx, "tcp", p.host, p.port, addrs)
	if refusal, refused := errors.AsType[*RefusedError](err); refused {
		return nil, &ProxyError{"cannot be used: " + refusal.Reason}
	} else if err != nil {
		return nil, &ProxyError{"cannot be reached: check that it is running"}
	}
	authority := to.String()
	if p.ByName {
		authority = JoinHostPort(host, to.Port())
	}
	keep := context.AfterFunc(ctx, func() { _ = conn.Close() })
	if err = p.ask(conn, authority); !keep() {
		err = &ProxyError{"opened no tunnel to the target in time"}
	}
	if err != nil {
		_ = conn.Close() // Nothing of the scan's was written.
		return nil, err
	}
	return conn, nil
}

// whyNot says why a proxy at addrs must not be asked for an address, or gives "".
func (p *Proxy) whyNot(addrs []netip.Addr, to netip.AddrPort) string {
	isLocal := !slices.ContainsFunc(addrs, func(addr netip.Addr) bool { return !addr.IsLoopback() })
	switch {
	case to.Addr().IsLoopback() && !isLocal:
		return "the operator's proxy is not on loopback, so a loopback address may mean another machine to it"
	case to.Port() == p.port && (to.Addr().IsLoopback() || slices.Contains(addrs, to.Addr())):
		return "that is the operator's proxy itself"
	}
	return ""
}

// ask may read ahead, since in HTTP and TLS the client speaks first.
func (p *Proxy) ask(conn net.Conn, authority string) error {
	request := "CONNECT " + authority + " HTTP/1.1\r\nHost: " + authority + "\r\n"
	if p.authorization != "" {
		request += "Proxy-Authorization: " + p.authorization + "\r\n"
	}
	_, _ = io.WriteString(conn, request+"\r\n")                                                 // A failure shows in the read.
	reply, err := http.ReadResponse(bufio.NewReader(io.LimitReader(conn, maxTunnelReply)), nil) //nolint:bodyclose // It is the tunnel.
	switch {
	case err != nil:
		return &ProxyError{"did not answer as an HTTP proxy"}
	case reply.StatusCode == http.StatusProxyAuthRequired && p.authorization == "":
		return &ProxyError{"asks for a user name and a password"}
	case reply.StatusCode == http.StatusProxyAuthRequired:
		return &ProxyError{"refused its user name and password"}
	case reply.StatusCode/100 != 2:
		return &ProxyError{fmt.Sprintf("answered CONNECT with status %d: it cannot reach the target, or may not", reply.StatusCode)}
	}
	return nil
}
