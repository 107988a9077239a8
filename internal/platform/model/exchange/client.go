// Package exchange is what the providers' adapters share: a bounded HTTP
// client, the reading of failures, and the port's promises about messages.
package exchange

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"assay/internal/platform/model"
)

const (
	// LongestCall leaves a Lambda step that makes one at its last moment the time to save.
	LongestCall = 4 * time.Minute
	// LargestReply is in bytes, and several times what any model writes in a turn.
	LargestReply = 4 << 20
)

// Endpoint says which model to call, and how.
type Endpoint struct {
	Model string
	// URL is the base that the provider's SDK expects, or "" for the provider's own.
	URL string
	Key string
	// Transport is optional.
	Transport http.RoundTripper
}

// Client sends an SDK's requests. It follows no redirect, and gives only whole,
// successful replies, so that failures read alike whichever SDK met them.
type Client struct{ Transport http.RoundTripper }

// Do fails with a *Failure or a *model.Error, neither of which holds the request's credentials.
func (c Client) Do(request *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithTimeout(request.Context(), LongestCall)
	defer cancel()
	unanswered := func(err error) error {
		if errors.Is(ctx.Err(), context.DeadlineExceeded) {
			err = errors.New("it took too long")
		}
		return &model.Error{Fault: model.Unanswered, Reason: "the model did not answer: " + excerpt(withoutCredentials(err.Error(), request))}
	}
	response, err := cmp.Or(c.Transport, http.DefaultTransport).RoundTrip(request.WithContext(ctx))
	if err != nil {
		return nil, unanswered(err)
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, LargestReply+1))
	if err := errors.Join(err, response.Body.Close()); err != nil {
		return nil, unanswered(err)
	}
	if response.StatusCode != http.StatusOK {
		return nil, readFailure(request, response, body)
	}
	if len(body) > LargestReply {
		return nil, &model.Error{Fault: model.Unanswered, Reason: fmt.Sprintf("the model's reply is over %d MB", LargestReply>>20)}
	}
	if err := failureInside(request, response, body); err != nil {
		return nil, err
	}
	response.Header.Set("Content-Type", "application/json") // the SDKs insist, and local servers forget
	response.Body = io.NopCloser(bytes.NewReader(body))
	return response, nil
}

func withoutCredentials(text string, request *http.Request) string {
	for _, header := range []string{"Authorization", "X-Amz-Security-Token"} {
		if secret := strings.TrimPrefix(request.Header.Get(header), "Bearer "); secret != "" {
			text = strings.ReplaceAll(text, secret, "[redacted]")
		}
	}
	return text
}

// excerpt makes one short line of a provider's text.
func excerpt(text string) string {
	const longest = 240
	line := []rune(strings.Join(strings.Fields(text), " "))
	if len(line) > longest {
		line = append(line[:longest], '…')
	}
	return string(line)
}
