package crawl

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"

	"assay/internal/scanner/apidesc"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/memory"
)

const (
	// maxReferenced bounds the addresses that are fetched for one description, and maxReferencedBytes what they give.
	maxReferenced      = 500
	maxReferencedBytes = 32 << 20
	// lightImport is the cost of a description that is read in the memory of its unit.
	lightImport = 24 << 20
	// operationsBytes allows for the operations and their visits, of which references let a short description have many.
	operationsBytes = 2 * apidesc.MaxRequests
	// maxReadings bounds how often a heavier one is read.
	maxReadings = 20
)

var (
	errTooManyReferences = fmt.Errorf("the description refers to more than %d addresses or %d MB: give it as a file",
		maxReferenced, maxReferencedBytes>>20)
	errNotYetFetched = errors.New("it is behind too many other references: give the description as a file")
)

// ImportDescription reads a description, and fetches what it refers to as far as the gate allows.
// The error is safe to show, and wraps the cause if the scan was stopped or its budget is spent.
func (f Fetcher) ImportDescription(ctx context.Context, source apidesc.Source) (apidesc.Description, error) {
	source.Origins = f.Gate.Scope().Origins()
	r := references{
		Fetcher: f, fetched: map[string]referenced{}, cost: apidesc.Cost(source.Content) + apidesc.Cost(source.Environment),
	}
	for readings := 1; ; readings++ {
		d, err := r.readOnce(ctx, source)
		if r.stop != nil {
			return apidesc.Description{}, r.stop
		}
		if len(r.wanted) == 0 || readings == maxReadings {
			for i, cause := range d.Skipped {
				d.Skipped[i] = f.Gate.Redactor().Text(cause)
			}
			return d, err
		}
		for _, address := range r.wanted {
			r.fetch(ctx, address)
		}
	}
}

// references are the files that one description refers to. A light description fetches each as it is needed. A heavy one is read
// in the parsers' memory, which must not be held while a target takes its time, so it is read again when the files have come.
type references struct {
	Fetcher
	fetched map[string]referenced
	// wanted are the addresses that the last reading lacked.
	wanted      []string
	cost, bytes int
	stop        error
}

type referenced struct {
	content []byte
	final   string
	err     error
}

func (r *references) readOnce(ctx context.Context, source apidesc.Source) (apidesc.Description, error) {
	isLight := r.cost <= lightImport
	if r.wanted = nil; r.stop == nil {
		r.stop = r.charge(ctx)
	}
	if r.stop == nil && !isLight {
		var release func()
		if release, r.stop = memory.Parse(ctx, r.cost); r.stop == nil {
			defer release()
		}
	}
	if r.stop != nil {
		return apidesc.Description{}, r.stop
	}
	source.Fetch = func(address string) ([]byte, string, error) {
		if isLight && r.cost <= lightImport {
			r.fetch(ctx, address)
		}
		got, known := r.fetched[address]
		switch {
		case !known && len(r.fetched)+len(r.wanted) >= maxReferenced:
			return nil, "", errTooManyReferences
		case !known || isLight && r.cost > lightImport:
			if !slices.Contains(r.wanted, address) {
				r.wanted = append(r.wanted, address)
			}
			return nil, "", errNotYetFetched
		}
		return got.content, got.final, got.err
	}
	return source.Read(r.Marker)
}

func (r *references) fetch(ctx context.Context, address string) {
	if _, known := r.fetched[address]; known || r.stop != nil || len(r.fetched) >= maxReferenced {
		return
	}
	got := referenced{err: errTooManyReferences}
	if r.bytes < maxReferencedBytes {
		got.content, got.final, got.err = r.fetchReferenced(ctx, address)
	}
	r.fetched[address], r.bytes, r.cost = got, r.bytes+len(got.content), r.cost+apidesc.Cost(got.content)
	if r.stop = gate.Interruption(ctx, got.err); r.stop == nil {
		r.stop = r.charge(ctx)
	}
}

func (r *references) charge(ctx context.Context) error {
	return memory.HoldOf(ctx).Need(operationsBytes + r.bytes + min(r.cost, lightImport))
}

func (f Fetcher) fetchReferenced(ctx context.Context, address string) (content []byte, final string, err error) {
	for range maxDescriptionHops {
		resp, err := f.Sender.Send(ctx, endpoint.Request{Method: http.MethodGet, URL: address, Large: true})
		switch {
		case err != nil:
			return nil, "", gate.Explain(err)
		case resp.Truncated:
			return nil, "", errCutOff
		case resp.Status == http.StatusOK:
			return resp.Body, address, nil
		case !resp.IsRedirect():
			return nil, "", fmt.Errorf("it answered with status %d", resp.Status)
		}
		u, err := url.Parse(address)
		if err == nil {
			u, err = u.Parse(resp.Header.Get("Location"))
		}
		if err != nil {
			break
		}
		address = u.String()
	}
	return nil, "", errors.New("it redirects, and not to a file")
}
