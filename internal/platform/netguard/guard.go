// Package netguard decides which addresses the service may connect to, and
// checks each one at the moment of connecting, after name resolution.
package netguard

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"time"

	"code.dny.dev/ssrf"

	"assay/internal/platform/lists"
)

// Resolver looks names up. *net.Resolver is one.
type Resolver interface {
	LookupNetIP(ctx context.Context, network, host string) ([]netip.Addr, error)
	LookupTXT(ctx context.Context, name string) ([]string, error)
}

// Dialer opens connections. *net.Dialer is one.
type Dialer interface {
	DialContext(ctx context.Context, network, address string) (net.Conn, error)
}

// Network is the outside world as the service sees it.
type Network struct {
	Resolver Resolver
	Dialer   Dialer
	// Own lists where the service itself listens, and OwnHosts the names by which
	// it is known. No rule can allow these.
	Own      []netip.AddrPort
	OwnHosts []string
}

// System returns the machine's real network.
func System() Network {
	return Network{Resolver: net.DefaultResolver, Dialer: &net.Dialer{Timeout: 10 * time.Second}}
}

// Resolve gives the addresses of a canonical host, at least one.
func (n Network) Resolve(ctx context.Context, host string) ([]netip.Addr, error) {
	if addr, err := netip.ParseAddr(host); err == nil {
		return []netip.Addr{addr}, nil
	}
	found, err := n.Resolver.LookupNetIP(ctx, "ip", host)
	if err != nil {
		return nil, err
	}
	if len(found) == 0 {
		return nil, &net.DNSError{Err: "no such host", Name: host, IsNotFound: true}
	}
	return lists.Map(found, func(addr netip.Addr) netip.Addr { return addr.Unmap().WithZone("") }), nil
}

// RefusedError says why the guard would not connect.
type RefusedError struct {
	Host   string
	Reason string
	// Final is set when no allowance could permit the address.
	Final bool
}

func (e *RefusedError) Error() string {
	return fmt.Sprintf("connection to %s refused: %s", e.Host, e.Reason)
}

// Guard connects only where its rules and its Public function permit.
type Guard struct {
	Network Network
	// Rules are the operator's allowances. Only they reach special ranges.
	Rules []Rule
	// Public reports whether a host needs no rule as long as its address is
	// public. Nil means that every host needs a rule.
	Public func(host string, port uint16) bool
	// Verified lists, as JoinHostPort writes them, further hosts that need no rule while their address is public.
	Verified []string
	// Proxy, if set, carries every connection that the guard permits.
	Proxy *Proxy
}

// AnyPublic is the Public function that permits every public address.
func AnyPublic(string, uint16) bool { return true }

var (
	publicAddresses = ssrf.New(ssrf.WithAnyPort())

	neverAllowed = []netip.Prefix{
		netip.MustParsePrefix("169.254.0.0/16"),           // link-local, and most clouds' metadata
		netip.MustParsePrefix("fe80::/10"),                // link-local
		netip.MustParsePrefix("64:ff9b::169.254.0.0/112"), // link-local through NAT64
		netip.MustParsePrefix("fd00:ec2::/32"),            // AWS metadata and credentials
		netip.MustParsePrefix("fd20:ce::254/128"),         // Google Cloud metadata
		netip.MustParsePrefix("100.100.100.200/32"),       // Alibaba Cloud metadata
		netip.MustParsePrefix("168.63.129.16/32"),         // Azure's host endpoint
		netip.MustParsePrefix("192.0.0.192/32"),           // Oracle Cloud metadata
	}
)

// Check returns a *RefusedError unless the canonical host may be reached at this address.
func (g Guard) Check(host string, to netip.AddrPort) error {
	refuse := func(reason string, final bool) error {
		return &RefusedError{Host: JoinHostPort(host, to.Port()), Reason: reason, Final: final}
	}
	addr := to.Addr()
	switch {
	case slices.ContainsFunc(neverAllowed, func(p netip.Prefix) bool { return p.Contains(addr) }):
		return refuse("link-local and cloud metadata addresses can never be reached", true)
	case addr.IsUnspecified() || addr.IsMulticast():
		return refuse("that is not the address of a host", true)
	case g.Network.isOwn(to) || slices.Contains(g.Network.OwnHosts, host):
		return refuse("that is this service's own port", true)
	case slices.ContainsFunc(g.Rules, func(r Rule) bool { return r.covers(host, to) }):
		return nil
	case publicAddresses.SafeAddr(addr) != nil:
		return refuse("its address is loopback, private or otherwise special, and the operator has not allowed it", false)
	case slices.Contains(g.Verified, JoinHostPort(host, to.Port())):
		return nil
	case g.Public == nil || !g.Public(host, to.Port()):
		return refuse("it is neither verified nor allowed by the operator", false)
	}
	return nil
}

func (n Network) isOwn(to netip.AddrPort) bool {
	return slices.ContainsFunc(n.Own, func(own netip.AddrPort) bool {
		return own == to || own.Addr().IsUnspecified() && own.Port() == to.Port() && to.Addr().IsLoopback()
	})
}

// Permitted returns those of addrs that pass Check or, when none does, the first refusal.
func (g Guard) Permitted(host string, port uint16, addrs []netip.Addr) ([]netip.AddrPort, error) {
	var permitted []netip.AddrPort
	var refusal error
	for _, addr := range addrs {
		to := netip.AddrPortFrom(addr, port)
		if err := g.Check(host, to); err == nil {
			permitted = append(permitted, to)
		} else if refusal == nil {
			refusal = err
		}
	}
	if len(permitted) == 0 {
		return nil, refusal
	}
	return permitted, nil
}

// fallbackAfter bounds the wait for one address while others are untried.
const fallbackAfter = 3 * time.Second

// DialContext resolves address and connects to the very address that it
// checked, so a name that changes its answer gains nothing.
func (g Guard) DialContext(ctx context.Context, network, address string) (net.Conn, error) {
	host, port, err := SplitHostPort(address)
	if err != nil {
		return nil, &RefusedError{Host: address, Reason: err.Error(), Final: true}
	}
	addrs, err := g.Network.Resolve(ctx, host)
	if err != nil {
		return nil, err
	}
	return g.dialPermitted(ctx, network, host, port, addrs)
}

func (g Guard) dialPermitted(ctx context.Context, network, host string, port uint16, addrs []netip.Addr) (net.Conn, error) {
	permitted, err := g.Permitted(host, port, addrs)
	if err != nil {
		return nil, err
	}
	if g.Proxy != nil && g.Proxy.ByName && len(permitted) < len(addrs) {
		const reason = "not all of its addresses are permitted, and the operator's proxy would choose among them"
		return nil, &RefusedError{Host: JoinHostPort(host, port), Reason: reason}
	}
	last := len(permitted) - 1
	var failures []error
	for _, to := range permitted[:last] {
		attempt, cancel := context.WithTimeout(ctx, fallbackAfter)
		conn, err := g.connect(attempt, network, host, to)
		cancel()
		if err == nil {
			return conn, nil
		}
		failures = append(failures, err)
	}
	conn, err := g.connect(ctx, network, host, permitted[last])
	if err != nil {
		return nil, errors.Join(append(failures, err)...)
	}
	return conn, nil
}

func (g Guard) connect(ctx context.Context, network, host string, to netip.AddrPort) (net.Conn, error) {
	if g.Proxy != nil {
		return g.Proxy.tunnel(ctx, g.Network, host, to)
	}
	return g.Network.Dialer.DialContext(ctx, network, to.String())
}

// OwnAddresses lists the addresses at which a listener can be reached on this machine.
func OwnAddresses(listener net.Addr) ([]netip.AddrPort, error) {
	bound, err := netip.ParseAddrPort(listener.String())
	if err != nil {
		return nil, err
	}
	own := []netip.AddrPort{netip.AddrPortFrom(bound.Addr().Unmap(), bound.Port())}
	if !bound.Addr().IsUnspecified() {
		return own, nil
	}
	interfaces, err := net.InterfaceAddrs()
	if err != nil {
		return nil, fmt.Errorf("list this machine's addresses: %w", err)
	}
	for _, address := range interfaces {
		if prefix, err := netip.ParsePrefix(address.String()); err == nil {
			own = append(own, netip.AddrPortFrom(prefix.Addr().Unmap(), bound.Port()))
		}
	}
	return own, nil
}
