package scan

import (
	"crypto/tls"
	"crypto/x509"
	"strings"

	"assay/internal/platform/problem"
)

func (r *Request) checkTLS() error {
	const certField, keyField, noCertificate = "tls.client_cert_pem", "tls.client_key_pem", "holds no certificate in PEM form"
	holdsCertificate := func(text string) bool { return x509.NewCertPool().AppendCertsFromPEM([]byte(text)) }
	cert, key := r.TLS.ClientCertPEM, r.TLS.ClientKeyPEM
	switch {
	case r.TLS.CAPEM != "" && !holdsCertificate(r.TLS.CAPEM):
		return problem.Invalid("tls.ca_pem", noCertificate)
	case cert == "" && key == "":
		return nil
	case cert == "":
		return problem.Invalid(certField, "is required with %s", keyField)
	case !holdsCertificate(cert):
		return problem.Invalid(certField, noCertificate)
	case key == "":
		return problem.Invalid(keyField, "is required with %s", certField)
	case strings.Contains(key, "BEGIN ENCRYPTED") || strings.Contains(key, "4,ENCRYPTED"):
		return problem.Invalid(keyField, "is encrypted; give what 'openssl pkey -in FILE' prints")
	}
	if _, err := tls.X509KeyPair([]byte(cert), []byte(key)); err != nil {
		return problem.Invalid(keyField, "must be the private key, in PEM form, of the first certificate in %s", certField)
	}
	return nil
}
