// Package produce makes a report's file: it gathers the facts, composes the
// document and renders it. It links the fonts, so only what runs jobs imports it.
package produce

import (
	"bytes"
	"cmp"
	"context"

	"assay/internal/domain/finding"
	"assay/internal/domain/report"
	"assay/internal/domain/report/compose"
	"assay/internal/domain/report/render/docx"
	"assay/internal/domain/report/render/html"
	"assay/internal/domain/report/render/json"
	"assay/internal/domain/report/render/pdf"
	"assay/internal/platform/netguard"
	"assay/internal/scanmodel/outcome"
)

// Producer produces reports.
type Producer struct {
	Findings finding.Service
	// Controls says which compliance controls the checks bear on.
	Controls func() (outcome.ClassControls, error)
	// Guard is for fetching logos.
	Guard netguard.Guard
}

// Produce is a report.Producer. A logo that cannot be used is left out, with a warning.
func (p Producer) Produce(ctx context.Context, order report.Order) (product report.Product, _ error) {
	facts, err := p.gather(ctx, order)
	if err != nil {
		return product, err
	}
	if address := cmp.Or(order.Options.LogoURL, order.Branding.LogoURL); address != "" && order.Format != report.JSON {
		if facts.Logo, err = fetchLogo(ctx, p.Guard, address); ctx.Err() != nil {
			return product, ctx.Err()
		} else if err != nil {
			product.Warnings = append(product.Warnings, "The logo was left out: "+err.Error()+".")
		}
	}
	product.Summary = facts.Summary()
	product.Content, err = Render(facts)
	return product, err
}

// Render gives the file that the facts' order asks for.
func Render(facts compose.Facts) (_ []byte, err error) {
	var file bytes.Buffer
	switch doc := compose.Document(facts); facts.Order.Format {
	case report.HTML:
		err = html.Render(&file, doc)
	case report.JSON:
		err = json.Render(&file, doc, facts)
	case report.DOCX:
		err = docx.Render(&file, doc)
	default:
		err = pdf.Render(&file, doc)
	}
	return file.Bytes(), err
}
