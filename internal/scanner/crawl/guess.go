package crawl

import (
	"context"
	"net/http"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/page/diff"
)

// guess sends a made-up request. It gives nil when that is refused or gets no reply, and an error only if the crawl must stop.
func (f Fetcher) guess(ctx context.Context, request endpoint.Request) (*endpoint.Response, error) {
	if request.Probe = true; f.Gate.Refusal(request) != nil {
		return nil, nil
	}
	resp, err := f.Sender.Send(ctx, request)
	if err != nil {
		return nil, gate.Interruption(ctx, err)
	}
	return resp, nil
}

// guessPage is guess for a request that should give a page. It also gives nil for any other reply.
func (f Fetcher) guessPage(ctx context.Context, request endpoint.Request) (*document, error) {
	resp, err := f.guess(ctx, request)
	if resp == nil || resp.Status != http.StatusOK || !resp.IsHTML() {
		return nil, err
	}
	return new(f.readPage(resp)), nil
}

// guessWords is guess for a reply that is compared with controls.
func (f Fetcher) guessWords(ctx context.Context, request endpoint.Request, asked []string) (diff.Words, error) {
	resp, err := f.guess(ctx, request)
	if resp == nil {
		return diff.Words{}, err
	}
	return diff.WordsOf(resp, asked), nil
}
