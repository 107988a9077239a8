package netguard

import (
	"fmt"
	"net/netip"
	"strings"
)

// ParseRange reads a CIDR range, or one IP address as the range that holds only it.
func ParseRange(text string) (netip.Prefix, error) {
	text = strings.TrimSpace(text)
	if address, err := netip.ParseAddr(text); err == nil {
		return address.Unmap().Prefix(address.Unmap().BitLen())
	}
	prefix, err := netip.ParsePrefix(text)
	if err != nil {
		return prefix, fmt.Errorf("%q is neither an IP address nor a range such as 10.0.0.0/8", text)
	}
	return prefix.Masked(), nil
}
