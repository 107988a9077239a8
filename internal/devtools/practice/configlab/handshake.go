package configlab

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"time"

	"assay/internal/devtools/practice/lab"
)

// handshake gives the flawed twin an expired certificate, and lets it speak TLS 1.0.
func handshake(o lab.Options) (*tls.Config, error) {
	oldest, left := uint16(tls.VersionTLS12), time.Hour
	if o.Flawed {
		oldest, left = tls.VersionTLS10, -time.Hour
	}
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	template := &x509.Certificate{NotAfter: time.Now().Add(left)}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	return &tls.Config{MinVersion: oldest, Certificates: []tls.Certificate{{Certificate: [][]byte{der}, PrivateKey: key}}}, err
}
