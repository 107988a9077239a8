package netguard

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/idna"

	"assay/internal/platform/lists"
)

// Rule is an operator's allowance: HOST[:PORT], *.DOMAIN[:PORT] or a CIDR.
type Rule struct {
	name       string
	subdomains bool
	network    netip.Prefix
	port       uint16 // 0 means any
}

// ParseRule reads an allowance.
func ParseRule(text string) (Rule, error) {
	rule, err := parseRule(strings.TrimSpace(text))
	if err != nil {
		return Rule{}, fmt.Errorf("%q is not HOST[:PORT], *.DOMAIN or a CIDR: %w", text, err)
	}
	return rule, nil
}

// ParseRules reads several allowances, and stops at the first bad one.
func ParseRules(texts []string) ([]Rule, error) { return lists.TryMap(texts, ParseRule) }

func parseRule(text string) (Rule, error) {
	if strings.Contains(text, "://") {
		return Rule{}, errors.New("leave out the scheme and the path")
	}
	if strings.Contains(text, "/") {
		network, err := netip.ParsePrefix(text)
		if err != nil {
			return Rule{}, errors.New("a CIDR looks like 10.0.0.0/8, and a host has no path")
		}
		// Addresses are compared without IPv6's wrapping, which takes 96 bits.
		if network = network.Masked(); network.Addr().Is4In6() {
			network = netip.PrefixFrom(network.Addr().Unmap(), network.Bits()-96)
		}
		return Rule{network: network}, nil
	}
	text, subdomains := strings.CutPrefix(text, "*.")
	host, port, err := SplitHostPort(text)
	if err != nil {
		return Rule{}, err
	}
	addr, err := netip.ParseAddr(host)
	switch {
	case err != nil:
		return Rule{name: host, subdomains: subdomains, port: port}, nil
	case subdomains:
		return Rule{}, errors.New("an address has no subdomains")
	default:
		return Rule{network: netip.PrefixFrom(addr, addr.BitLen()), port: port}, nil
	}
}

// String gives the rule in the form that ParseRule reads.
func (r Rule) String() string {
	switch {
	case r.subdomains:
		return "*." + JoinHostPort(r.name, r.port)
	case r.name != "":
		return JoinHostPort(r.name, r.port)
	case r.network.IsSingleIP():
		return JoinHostPort(r.network.Addr().String(), r.port)
	default:
		return r.network.String()
	}
}

func (r Rule) covers(host string, to netip.AddrPort) bool {
	switch {
	case r.port != 0 && r.port != to.Port():
		return false
	case r.subdomains:
		return strings.HasSuffix(host, "."+r.name)
	case r.name != "":
		return host == r.name
	default:
		return r.network.Contains(to.Addr())
	}
}

// SplitHostPort reads HOST[:PORT] into a canonical host and a port, 0 if none is given.
func SplitHostPort(text string) (host string, port uint16, err error) {
	host, portText, err := net.SplitHostPort(text)
	if err != nil {
		host, err = CanonicalHost(strings.TrimSuffix(strings.TrimPrefix(text, "["), "]"))
		return host, 0, err
	}
	number, err := strconv.ParseUint(portText, 10, 16)
	if err != nil || number == 0 {
		return "", 0, errors.New("the port must be a number from 1 to 65535")
	}
	host, err = CanonicalHost(host)
	return host, uint16(number), err
}

// JoinHostPort is the inverse of SplitHostPort.
func JoinHostPort(host string, port uint16) string {
	if strings.Contains(host, ":") {
		host = "[" + host + "]"
	}
	if port == 0 {
		return host
	}
	return host + ":" + strconv.Itoa(int(port))
}

// Underscores break the host name rules, but container networks use them.
var hostNames = idna.New(idna.MapForLookup(), idna.StrictDomainName(false), idna.CheckHyphens(false), idna.VerifyDNSLength(true))

// CanonicalHost gives the one spelling of a name or address that rules and
// records are compared by: lower case, ASCII, without a final dot.
func CanonicalHost(host string) (string, error) {
	if addr, err := netip.ParseAddr(host); err == nil {
		if addr.Zone() != "" {
			return "", errors.New("an address cannot have a zone")
		}
		return addr.Unmap().String(), nil
	}
	if host == "" {
		return "", errors.New("the host is missing")
	}
	name, err := hostNames.ToASCII(strings.TrimSuffix(host, "."))
	if err != nil || !utf8.ValidString(host) || name == "" || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-_.") != "" {
		return "", errors.New("the host is not a valid name or address")
	}
	// Resolvers disagree on what 2130706433 and 0x7f.1 mean.
	last := name[strings.LastIndex(name, ".")+1:]
	if strings.Trim(last, "0123456789") == "" || strings.HasPrefix(last, "0x") {
		return "", errors.New("write an IPv4 address as four decimal numbers from 0 to 255")
	}
	return name, nil
}
