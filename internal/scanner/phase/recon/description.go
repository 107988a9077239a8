package recon

import (
	"context"
	"errors"
	"net/url"
	"slices"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/scope"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/apidesc"
	"assay/internal/scanner/crawl"
)

// givenDescription is the API description that a scan was given.
type givenDescription struct {
	apidesc.Description
	// from is its address, or "".
	from string
}

// readDescription gives nil when the scan was given none.
func (p *Phase) readDescription(ctx context.Context) (*givenDescription, error) {
	given := p.target.Config.APIDescription
	if given == nil {
		return nil, nil
	}
	source, from := apidesc.Source{Content: spec.Unquoted(given.Content)}, ""
	if given.URL != "" {
		address, err := url.Parse(p.target.Config.Target)
		if err == nil {
			address, err = address.Parse(given.URL)
		}
		if err != nil {
			return nil, errors.New("its url is not valid")
		}
		// The user named this address, so it is read even where no include pattern matches. What it refers to must be in scope.
		g := p.target.Gate.ForLogin(p.target.Gate.Session(), scope.Origin(address))
		from = address.String()
		if source, err = (crawl.Fetcher{Gate: g, Sender: g}).FetchDescription(ctx, from); err != nil {
			return nil, err
		}
	}
	source.Environment = spec.Unquoted(given.Environment)
	description, err := crawl.Fetcher{Gate: p.target.Gate, Sender: p.target.Gate, Marker: p.target.Marker}.ImportDescription(ctx, source)
	return &givenDescription{description, from}, err
}

// noteFoundDescriptions records those that the crawl came across.
func (p *Phase) noteFoundDescriptions(notes crawl.Notes) {
	for _, d := range notes.Descriptions {
		found := outcome.Description{Format: d.Format, URL: p.target.Gate.Redactor().Text(d.Address), Operations: d.Operations}
		if !slices.Contains(p.state.Descriptions, found) {
			p.state.Descriptions = append(p.state.Descriptions, found)
		}
	}
	if p.target.Config.APIDescription == nil {
		p.status.Warn(skippedOperationsWarnings(notes.Skipped, p.target.Config.Type == spec.API)...)
	}
	if len(p.state.Descriptions) == 0 && p.status.Failure == "" && (p.target.Config.Type == spec.API || p.target.Config.Type == spec.Full) {
		p.status.Warn(noDescriptionWarning(p.target.Config.Type == spec.API))
	}
}
