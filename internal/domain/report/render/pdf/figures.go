package pdf

import (
	"slices"

	"assay/internal/domain/report/document"
)

const mostFiguresInRow = 5

func (t theme) figures(figures []document.Fact) []band {
	var bands []band
	for row := range slices.Chunk(figures, mostFiguresInRow) {
		bands = append(bands, below(8, t.tiles(row))...)
	}
	return bands
}

func (t theme) tiles(figures []document.Fact) []band {
	const padding = 11.0
	tiles := evenColumns(fullWidth, len(figures), 8)
	valueStyle := style{bold, 23, 27, t.accent}
	for i, figure := range figures {
		valueStyle = valueStyle.shrunk(figure.Value.Text, tiles[i].inset(padding).width, 1, 11)
	}

	var edges, values, labels [][]band
	for i, figure := range figures {
		edge, ink := t.fill(), t.accent
		if tone := figure.Value.Tone; tone != "" {
			edge, ink = tone.Color(), tone.Color().Readable()
		}
		inner := tiles[i].inset(padding)
		value := document.Span{Text: figure.Value.Text, Link: figure.Value.Link}
		edges = append(edges, rule(tiles[i], 2, edge))
		values = append(values, t.span(value, valueStyle.in(ink), inner))
		labels = append(labels, lines(figure.Label, labelStyle, inner))
	}
	bands := slices.Concat(beside(edges...), space(9), beside(values...), beside(labels...), space(10))
	for _, tile := range tiles {
		onGround(bands, tile, document.Panel)
	}
	return unit(bands, together, 4)
}

func evenColumns(within column, count int, gutter float64) []column {
	width := (within.width+gutter)/float64(count) - gutter
	columns := make([]column, count)
	for i := range columns {
		columns[i] = column{x: within.x + float64(i)*(width+gutter), width: width}
	}
	return columns
}
