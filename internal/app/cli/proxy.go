package cli

import (
	"crypto/x509"
	"encoding/pem"
	"os"

	"github.com/spf13/cobra"

	"assay/internal/platform/netguard"
)

// proxyFlags name the operator's proxy, for a command that sends requests to targets from its own process.
type proxyFlags struct {
	url, caFile string
	byName      bool
}

func (f *proxyFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.url, "proxy", "", "reach targets only through the HTTP proxy at this `URL`: http://[USER:PASSWORD@]HOST:PORT")
	flags.StringVar(&f.caFile, "proxy-ca", "", "trust the proxy's certificate authority in this `FILE`, PEM or DER")
	flags.BoolVar(&f.byName, "proxy-by-name", false, "let the proxy resolve names, though it may then reach an address that was not checked")
	fromEnvironment(cmd, "proxy", "proxy-ca", "proxy-by-name")
}

// proxy gives nil when none is configured. It makes no connection.
func (f proxyFlags) proxy() (*netguard.Proxy, error) {
	if f.url == "" {
		if f.caFile != "" || f.byName {
			return nil, usage("--proxy-ca and --proxy-by-name need --proxy")
		}
		return nil, nil
	}
	proxy, err := netguard.ParseProxy(f.url)
	if err != nil {
		return nil, usage("--proxy %w", err)
	}
	if proxy.ByName = f.byName; f.caFile != "" {
		proxy.CAPEM, err = readAuthorities(f.caFile)
	}
	return proxy, err
}

// readAuthorities gives a file's certificates in PEM, without any private key that is kept beside them.
func readAuthorities(path string) (text string, _ error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return "", usage("--proxy-ca: %w", err)
	}
	candidates := [][]byte{content}
	for block, rest := pem.Decode(content); block != nil; block, rest = pem.Decode(rest) {
		candidates = append(candidates, block.Bytes)
	}
	for _, der := range candidates {
		if _, err := x509.ParseCertificate(der); err == nil {
			text += string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}))
		}
	}
	if text == "" {
		return "", usage("--proxy-ca: %s holds no certificate in PEM or DER form", path)
	}
	return text, nil
}
