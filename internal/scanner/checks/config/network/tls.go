package network

import (
	"context"
	"crypto/rsa"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"assay/internal/scanner/check"
	"assay/internal/scanner/portscan"
)

const shortestRSAKey = 2048

func overTLS(s portscan.Service) bool { return s.TLS }

// TLSProtocol finds servers that agree to broken ciphers or to versions before 1.2.
func TLSProtocol() check.Check { return newCheck("weak-tls", "tls", weakOffers) }

var weakOffers = []technique{
	offer("cipher", "--tls-max 1.2 --ciphers 'RC4:3DES:@SECLEVEL=0'", func(c *tls.Config) {
		c.MaxVersion = tls.VersionTLS12
		c.CipherSuites = []uint16{
			tls.TLS_RSA_WITH_RC4_128_SHA, tls.TLS_ECDHE_RSA_WITH_RC4_128_SHA, tls.TLS_ECDHE_ECDSA_WITH_RC4_128_SHA,
			tls.TLS_RSA_WITH_3DES_EDE_CBC_SHA, tls.TLS_ECDHE_RSA_WITH_3DES_EDE_CBC_SHA,
		}
	}),
	offer("version", "--tlsv1.0 --tls-max 1.1 --ciphers 'DEFAULT:@SECLEVEL=0'", func(c *tls.Config) { c.MaxVersion = tls.VersionTLS11 }),
}

// offer is a handshake that offers nothing but what is weak. curlOptions make the same offer.
func offer(name, curlOptions string, restrict func(*tls.Config)) technique {
	return technique{name: name, applies: overTLS, try: func(ctx context.Context, at service) (check.Attempt, error) {
		config := portscan.AnyTLS(portscan.Host(at.target))
		restrict(config)
		state, agreed, err := handshake(ctx, at, config)
		if err != nil {
			return check.Attempt{}, err
		}
		if agreed {
			terms := tls.VersionName(state.Version) + " with " + tls.CipherSuiteName(state.CipherSuite)
			return shownInHandshake(at, curlOptions, name, terms, "The server agreed to "+terms+"."), nil
		}
		if _, agreed, err = handshake(ctx, at, portscan.AnyTLS(portscan.Host(at.target))); !agreed {
			return noAnswer(), err
		}
		return check.Attempt{Detail: "The server refuses the weak offer, and accepts a sound one."}, nil
	}}
}

// TLSCertificate finds certificates that have expired, are signed by themselves or have a short key.
// Whether an authority is trusted, or a name matches, depends on the clients, and is not judged.
func TLSCertificate() check.Check {
	return newCheck("tls-certificate", "tls", []technique{certificate(false)})
}

func certificate(mayBeSelfSigned bool) technique {
	return technique{name: "certificate", applies: overTLS, try: func(ctx context.Context, at service) (check.Attempt, error) {
		state, agreed, err := handshake(ctx, at, portscan.AnyTLS(portscan.Host(at.target)))
		if !agreed || len(state.PeerCertificates) == 0 {
			return noAnswer(), err
		}
		faults := faultsOf(state.PeerCertificates[0], mayBeSelfSigned)
		if len(faults) == 0 {
			return check.Attempt{Detail: "The certificate is now sound."}, nil
		}
		return shownInHandshake(at, "", "", faults[0], strings.Join(faults, " ")), nil
	}}
}

func faultsOf(leaf *x509.Certificate, mayBeSelfSigned bool) []string {
	var faults []string
	if time.Now().After(leaf.NotAfter) {
		faults = append(faults, "The certificate expired on "+leaf.NotAfter.UTC().Format(time.DateOnly)+".")
	}
	if key, isRSA := leaf.PublicKey.(*rsa.PublicKey); isRSA && key.N.BitLen() < shortestRSAKey {
		faults = append(faults, fmt.Sprintf("The certificate's RSA key has %d bits.", key.N.BitLen()))
	}
	ownIssuer := slices.Equal(leaf.RawIssuer, leaf.RawSubject)
	if !mayBeSelfSigned && ownIssuer && leaf.CheckSignature(leaf.SignatureAlgorithm, leaf.RawTBSCertificate, leaf.Signature) == nil {
		faults = append(faults, "The certificate is signed by itself.")
	}
	return faults
}

func handshake(ctx context.Context, at service, config *tls.Config) (state tls.ConnectionState, agreed bool, err error) {
	conn, err := portscan.Open(ctx, at.network, at.port, config)
	if _, refused := errors.AsType[*portscan.HandshakeError](err); refused {
		return state, false, nil
	} else if err != nil {
		return state, false, err
	}
	defer conn.Disconnect()
	return conn.TLS(), true, nil
}

func shownInHandshake(at service, curlOptions, variant, evidence, detail string) check.Attempt {
	attempt := shown(at, "", evidence, detail)
	attempt.Variant = variant
	if variant == "cipher" {
		attempt.CurlLimit = "most builds of curl no longer offer these ciphers"
	}
	curl := strings.TrimSpace("curl --verbose --insecure --head --max-time 5 --globoff " + curlOptions)
	attempt.Command = curl + " 'https://" + at.address() + "'"
	return attempt
}
