package webhook

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"

	"assay/internal/domain/notify"
	"assay/internal/domain/scan"
	"assay/internal/platform"
	"assay/internal/platform/netguard"
)

const (
	timeout       = 15 * time.Second
	maxRetryAfter = 24 * time.Hour
)

// answer is an attempt, and the pause that the receiver asked for.
type answer struct {
	Attempt
	retryAfter time.Duration
}

// post makes one attempt. An error means that it does not count, as when the service is stopping.
func (s Service) post(ctx context.Context, receiver scan.Receiver, event notify.Event) (answer, error) {
	got := answer{Attempt: Attempt{At: s.Clock().UTC()}}
	body, err := signedBody(event, receiver.Secret)
	if err != nil {
		return got, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, receiver.URL, bytes.NewReader(body))
	if err != nil {
		return got, errors.New("a webhook's stored address cannot be read") // err repeats it
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "Assay/"+platform.Version)
	signHeaders(request.Header, event.ID, got.At, body, receiver.Secret)
	response, err := s.Guard.Client(timeout).Do(request)
	if err != nil {
		got.Error = explain(err)
		return got, ctx.Err()
	}
	_ = response.Body.Close() // Unread: it could be endless, or repeat the address.
	got.StatusCode, got.retryAfter = response.StatusCode, retryAfter(response.Header.Get("Retry-After"), s.Clock())
	said := strings.TrimSpace(fmt.Sprintf("the receiver answered %d %s", got.StatusCode, http.StatusText(got.StatusCode)))
	switch {
	case got.StatusCode/100 == 2:
	case got.StatusCode/100 == 3:
		got.Error = said + ", and redirects are not followed: register the final address"
	case got.StatusCode == http.StatusGone:
		got.Error = said + ", which disables the webhook"
	default:
		got.Error = said
	}
	return got, nil
}

// explain has words of its own, because an error's text may hold the address or whatever the receiver sent.
func explain(err error) string {
	if refusal, ok := errors.AsType[*netguard.RefusedError](err); ok {
		return scan.ExplainEgress(refusal)
	}
	if _, ok := errors.AsType[*net.DNSError](err); ok {
		return "the receiver's name does not resolve"
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return "the receiver's certificate is untrusted, expired or for another name"
	}
	if failure, ok := errors.AsType[*net.OpError](err); ok && failure.Op == "dial" {
		return "no connection could be made to the receiver"
	}
	if failure, ok := errors.AsType[net.Error](err); ok && failure.Timeout() {
		return fmt.Sprintf("the receiver did not answer within %.0f seconds", timeout.Seconds())
	}
	if errors.Is(err, http.ErrSchemeMismatch) {
		return "the receiver speaks plain HTTP, and its address says https"
	}
	return "the connection ended without a valid HTTP answer"
}

// retryAfter reads a number of seconds or a date. Anything else asks for no pause.
func retryAfter(header string, now time.Time) time.Duration {
	if seconds, err := strconv.ParseUint(header, 10, 32); err == nil || errors.Is(err, strconv.ErrRange) {
		return min(time.Duration(seconds)*time.Second, maxRetryAfter)
	}
	if date, err := http.ParseTime(header); err == nil {
		return min(date.Sub(now), maxRetryAfter)
	}
	return 0
}
