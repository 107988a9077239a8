package gate

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"

	"assay/internal/platform/netguard"
	"assay/internal/scanner/gate/health"
)

// Explain puts an error from Send in words that are safe to show: a network
// error's own text can quote the target's bytes and internal addresses.
func Explain(err error) error {
	if refusal, ok := errors.AsType[*RefusedError](err); ok {
		return refusal
	}
	if failure, ok := errors.AsType[*netguard.ProxyError](err); ok {
		return failure
	}
	for _, plain := range []error{ErrBudgetSpent, ErrThrottled, ErrNoToken, health.ErrLate, health.ErrAway, context.Canceled} {
		if errors.Is(err, plain) {
			return plain
		}
	}
	_, notTLS := errors.AsType[tls.RecordHeaderError](err)
	_, unresolved := errors.AsType[*net.DNSError](err)
	netErr, isNetErr := errors.AsType[net.Error](err)
	switch {
	case IsUntrustedCertificate(err):
		return errors.New("the target's TLS certificate is not trusted")
	case notTLS:
		return errors.New("the port does not speak HTTPS: use an http URL")
	case isTLSAlert(err):
		return errors.New("the target refused the TLS handshake; if it wants a client certificate, give a valid one in tls.client_cert_pem")
	case unresolved:
		return errors.New("the host name does not resolve")
	case IsClosedPort(err):
		return errors.New("the connection was refused")
	case isNetErr && netErr.Timeout():
		return health.ErrLate
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF), isReset(err):
		return errors.New("the target closed the connection without answering")
	case isNetErr:
		return errors.New("the connection failed")
	default:
		return errors.New("the target gave no valid HTTP reply")
	}
}

// IsLate reports whether err says that the target did not answer in time.
func IsLate(err error) bool { return err != nil && errors.Is(Explain(err), health.ErrLate) }

// isTLSAlert recognises a handshake that the other side ended, which crypto/tls
// reports with an unexported type under this operation name.
func isTLSAlert(err error) bool {
	op, ok := errors.AsType[*net.OpError](err)
	return ok && op.Op == "remote error"
}
