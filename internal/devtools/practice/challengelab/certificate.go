package challengelab

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"time"

	"assay/internal/scanmodel/spec"
)

// ClientCertificate makes the settings for a new one, which is its own authority.
func ClientCertificate() (spec.TLS, error) {
	public, private, err := ed25519.GenerateKey(nil)
	if err != nil {
		return spec.TLS{}, err
	}
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), DNSNames: []string{"client.test"}}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	if err != nil {
		return spec.TLS{}, err
	}
	key, err := x509.MarshalPKCS8PrivateKey(private)
	return spec.TLS{
		ClientCertPEM: string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})),
		ClientKeyPEM:  string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})),
	}, err
}
