package pipeline

import (
	"context"
	"errors"

	"assay/internal/platform"
	"assay/internal/scanner/page/component"
)

const (
	componentsFolder = "operator/retirejs"
	componentsBlob   = componentsFolder + "/repository.json"
)

// StoreComponents keeps a file in RetireJS's format, which the caller has checked, for all later scans. Nil removes it.
func StoreComponents(ctx context.Context, blobs platform.Blobs, content []byte) error {
	if content == nil {
		return blobs.Delete(ctx, componentsFolder)
	}
	return blobs.Put(ctx, componentsBlob, content)
}

// WithComponents gives a pipeline whose scans use a table in place of the stored one. Nil leaves that in use.
func (p Pipeline) WithComponents(table component.Table) Pipeline {
	p.components = table
	return p
}

// suppliedComponents gives the operator's table, or nil. A stored file that is damaged must not stop every scan.
func (p Pipeline) suppliedComponents(ctx context.Context) (component.Table, error) {
	if p.components != nil {
		return p.components, nil
	}
	content, err := p.service.Blobs.Get(ctx, componentsBlob)
	if errors.Is(err, platform.ErrNoBlob) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	table, _, err := component.ReadRetireJS(content)
	if err != nil {
		p.service.Logger.ErrorContext(ctx, "the stored RetireJS file is ignored", "blob", componentsBlob, "error", err)
	}
	return table, nil
}
