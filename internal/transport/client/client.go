// Package client calls the Assay API.
package client

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"assay/internal/platform"
	"assay/internal/platform/ids"
	"assay/internal/platform/problem"
	"assay/internal/transport/api/wire"
)

// Client calls one service with one key. It is for one goroutine. A refusal
// comes back as a *problem.Error.
type Client struct {
	// BaseURL ends in /v1.
	BaseURL string
	Key     string
	HTTP    *http.Client
	// Waiting, if set, hears why the client pauses before it tries again.
	Waiting func(reason error, pause time.Duration)

	// limit is the account's requests a minute, and is 0 until the service has answered.
	limit int
}

// PollInterval is a pause between polls that leaves most of the account's rate to others.
func (c *Client) PollInterval() time.Duration {
	return max(200*time.Millisecond, 4*time.Minute/time.Duration(max(60, c.limit)))
}

// Call sends one request, and returns the data of its reply. Body may be nil.
func Call[Data any](ctx context.Context, c *Client, method, path string, body any) (Data, error) {
	envelope, err := exchange[Data](ctx, c, method, path, body)
	return envelope.Data, err
}

// Page reads one page of a list.
func Page[Item any](ctx context.Context, c *Client, path string, query url.Values) ([]Item, wire.Pagination, error) {
	envelope, err := exchange[[]Item](ctx, c, http.MethodGet, path+"?"+query.Encode(), nil)
	if err != nil || envelope.Pagination == nil {
		return nil, wire.Pagination{}, problem.First(err, c.notAssay("a list without pagination"))
	}
	return envelope.Data, *envelope.Pagination, nil
}

// All reads every page of a list.
func All[Item any](ctx context.Context, c *Client, path string, filters url.Values) ([]Item, error) {
	query, all := url.Values{"limit": {"100"}}, []Item{}
	maps.Copy(query, filters)
	for page := 1; ; page++ {
		query.Set("page", strconv.Itoa(page))
		items, pagination, err := Page[Item](ctx, c, path, query)
		if all = append(all, items...); err != nil || page >= pagination.TotalPages {
			return all, err
		}
	}
}

func exchange[Data any](ctx context.Context, c *Client, method, path string, body any) (envelope wire.Envelope[Data], err error) {
	response, err := c.Send(ctx, method, path, body)
	if err != nil {
		return envelope, err
	}
	defer func() { _ = response.Body.Close() }()
	if err := json.NewDecoder(response.Body).Decode(&envelope); err != nil || !envelope.Success {
		return envelope, problem.First(ctx.Err(), c.notAssay("something that is not Assay's JSON"))
	}
	return envelope, nil
}

func (c *Client) notAssay(what string) error {
	return fmt.Errorf("%s answered with %s: is it the address of the API?", c.BaseURL, what)
}

// Send returns a successful response, whose body the caller closes. It waits
// out the rate limit and passing failures, such as a restart of the service.
// Every try carries the same Idempotency-Key, so a creation happens once.
func (c *Client) Send(ctx context.Context, method, path string, body any) (*http.Response, error) {
	const maxTries = 7
	var encoded []byte
	if body != nil {
		var err error
		if encoded, err = json.Marshal(body); err != nil {
			return nil, err
		}
	}
	header := http.Header{
		"Authorization": {"Bearer " + c.Key}, "Content-Type": {"application/json"}, "Accept": {"application/json"},
		"User-Agent": {"assay/" + platform.Version}, "Idempotency-Key": {ids.Secret()},
	}
	for tries := 1; ; tries++ {
		request, err := http.NewRequestWithContext(ctx, method, c.BaseURL+path, bytes.NewReader(encoded))
		if err != nil {
			return nil, err
		}
		request.Header = header
		response, pause, err := c.try(request, time.Second<<(tries-1)/2)
		if pause == 0 || tries == maxTries || ctx.Err() != nil {
			return response, err
		}
		if c.Waiting != nil {
			c.Waiting(err, pause)
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(pause):
		}
	}
}

// try returns a pause above zero when another try may succeed.
func (c *Client) try(request *http.Request, backoff time.Duration) (_ *http.Response, pause time.Duration, _ error) {
	response, err := c.HTTP.Do(request)
	if err != nil {
		if c.limit == 0 { // it never answered, so the address is more likely wrong than the service down
			backoff = 0
		}
		if failure, ok := errors.AsType[*url.Error](err); ok {
			err = failure.Err
		}
		return nil, backoff, fmt.Errorf("cannot reach the service at %s: %w", c.BaseURL, err)
	}
	if limit, err := strconv.Atoi(response.Header.Get("X-RateLimit-Limit")); err == nil {
		c.limit = limit
	}
	if response.StatusCode < http.StatusMultipleChoices {
		return response, 0, nil
	}
	defer func() { _ = response.Body.Close() }()
	var envelope wire.Envelope[struct{}]
	err = c.notAssay(strings.TrimSpace(response.Status))
	if json.NewDecoder(io.LimitReader(response.Body, 1<<20)).Decode(&envelope) == nil && envelope.Error != nil {
		err = envelope.Error
	}
	seconds, invalid := strconv.Atoi(response.Header.Get("Retry-After"))
	if invalid == nil && response.StatusCode == http.StatusTooManyRequests {
		return nil, time.Duration(min(max(1, seconds), 60)) * time.Second, err
	}
	if response.StatusCode == http.StatusTooManyRequests || response.StatusCode >= http.StatusInternalServerError {
		return nil, backoff, err
	}
	return nil, 0, err
}
