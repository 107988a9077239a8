package crawl

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"

	"assay/internal/scanner/apidesc"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
)

// maxReferenced bounds the addresses that are fetched for one description.
const maxReferenced = 500

// ImportDescription reads a description, and fetches what it refers to as far as the gate allows.
// The error is safe to show, and wraps the cause if the scan was stopped or its budget is spent.
func (f Fetcher) ImportDescription(ctx context.Context, source apidesc.Source) (apidesc.Description, error) {
	var stop error
	fetched := 0
	source.Origins = f.Gate.Scope().Origins()
	source.Fetch = func(address string) ([]byte, string, error) {
		if fetched++; fetched > maxReferenced {
			return nil, "", fmt.Errorf("the description refers to more than %d addresses: give it as a file", maxReferenced)
		} else if stop != nil {
			return nil, "", stop
		}
		content, address, err := f.fetchReferenced(ctx, address)
		stop = gate.Interruption(ctx, err)
		return content, address, err
	}
	d, err := source.Read(f.Marker)
	if stop != nil {
		return apidesc.Description{}, stop
	}
	for i, cause := range d.Skipped {
		d.Skipped[i] = f.Gate.Redactor().Text(cause)
	}
	return d, err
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
