package gate

import "assay/internal/scanner/endpoint"

// WithoutKeys takes from an address the parameters in which users send their keys. Only the gate
// fills those, so a link that repeats one neither looks like an action nor lends it to another user.
func (g *Gate) WithoutKeys(address string) string {
	if g.login != nil {
		return address
	}
	return endpoint.WithoutParameters(address, g.keyParameters)
}
