package netguard

import "slices"

// Permits is a guard as data, so that another process can be held to it.
type Permits struct {
	Rules    []string `json:"rules,omitempty"`
	Verified []string `json:"verified,omitempty"`
	OwnHosts []string `json:"own_hosts,omitempty"`
}

// Permits gives what g permits, apart from its Public function and its Proxy.
func (g Guard) Permits() Permits {
	p := Permits{Verified: g.Verified, OwnHosts: g.Network.OwnHosts}
	for _, rule := range g.Rules {
		p.Rules = append(p.Rules, rule.String())
	}
	return p
}

// Guard builds the guard again. A rule that cannot be read permits nothing.
func (p Permits) Guard(network Network) Guard {
	network.OwnHosts = slices.Concat(network.OwnHosts, p.OwnHosts)
	g := Guard{Network: network, Verified: p.Verified}
	for _, text := range p.Rules {
		if rule, err := ParseRule(text); err == nil {
			g.Rules = append(g.Rules, rule)
		}
	}
	return g
}

// PublicOnly gives a guard on the same network that reaches any public address, and no other.
func (g Guard) PublicOnly() Guard {
	return Guard{Network: g.Network, Public: AnyPublic, Proxy: g.Proxy}
}

// NamedPorts lists the ports that rules name, for whichever host.
func (g Guard) NamedPorts() []uint16 {
	var ports []uint16
	for _, rule := range g.Rules {
		if rule.port != 0 {
			ports = append(ports, rule.port)
		}
	}
	slices.Sort(ports)
	return slices.Compact(ports)
}
