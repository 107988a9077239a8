package pdf

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"strings"
	"time"

	"assay/internal/domain/report/document"
)

const paragraph = "The search parameter is placed into a database query without being bound, " +
	"so a visitor can change what the query does. " +
	"Assay confirmed this by sending two requests that differ only in a condition, and seeing the answer follow that condition. " +
	"Anyone who can reach the page can read every customer record."

var severities = []document.Span{
	{Text: "Critical", Tone: document.Critical}, {Text: "High", Tone: document.High}, {Text: "Medium", Tone: document.Medium},
	{Text: "Low", Tone: document.Low}, {Text: "Info", Tone: document.Info},
}

func plain(text string) document.Span { return document.Span{Text: text} }

func fact(label, value string) document.Fact { return document.Fact{Label: label, Value: plain(value)} }

func withBlocks(blocks ...document.Block) document.Document {
	return document.Document{Title: "Report", Sections: []document.Section{{ID: "only", Title: "Chapter", Blocks: blocks}}}
}

// ring is a logo with a transparent ground.
func ring(width, height int, ink color.Color) *document.Image {
	img := image.NewNRGBA(image.Rect(0, 0, width, height))
	for y := range height {
		for x := range width {
			dx, dy := 2*float64(x)/float64(width)-1, 2*float64(y)/float64(height)-1
			if d := dx*dx + dy*dy; d > 0.4 && d < 0.9 {
				img.Set(x, y, ink)
			}
		}
	}
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, img); err != nil {
		panic(err)
	}
	return &document.Image{PNG: encoded.Bytes(), Width: width, Height: height}
}

func finding(n int) document.Section {
	address := fmt.Sprintf("https://shop.example.com/api/v2/products/%d/search?q=boots&sort=price", n)
	table := &document.Table{Columns: []document.Column{{Title: "Metric", Weight: 2}, {Title: "Value", Weight: 1},
		{Title: "Meaning", Weight: 4}}}
	for _, metric := range []string{"Attack vector", "Attack complexity", "Privileges required", "User interaction", "Scope"} {
		table.Rows = append(table.Rows,
			[]document.Span{plain(metric), plain("Network"), plain("It can be reached from anywhere on the internet.")})
	}
	return document.Section{
		ID: fmt.Sprintf("finding_%d", n), Title: fmt.Sprintf("SQL injection in product search %d", n), Badge: severities[n%len(severities)],
		Blocks: []document.Block{
			{Facts: []document.Fact{
				{Label: "Address", Value: document.Span{Text: address, Mono: true}},
				fact("CVSS", "9.8"),
				{Label: "Status", Value: document.Span{Text: "Not assessed", Tone: document.Neutral}},
				{Label: "Weakness", Value: document.Span{Text: "CWE-89", Link: "https://cwe.example.org/89"}},
			}},
			{Paragraph: paragraph}, {Heading: "Impact"}, {Paragraph: paragraph}, {Table: table}, {Heading: "Evidence"},
			{Code: &document.Code{Caption: "Request",
				Text: "GET " + address + "&filter=%27+OR+1%3D1--&page=1&per_page=100 HTTP/1.1\r\nHost: shop.example.com\r\n", Mark: "%27+OR+1%3D1--"}},
			{Code: &document.Code{Caption: "Response",
				Text: "HTTP/1.1 200 OK\n\n[\n" + strings.Repeat("\t{\"id\": 7, \"name\": \"Boots\", \"price\": 120},\n", 14) + "]"}},
			{Heading: "Remedy"}, {Paragraph: paragraph},
			{Code: &document.Code{Text: "rows, err := db.Query(\n\t\"SELECT * FROM products WHERE name = ?\",\n\tname,\n)"}},
			{Table: table},
		},
	}
}

func trendOf(columns, factor int) *document.Trend {
	chart := &document.Trend{Title: "Open findings, scan by scan"}
	for i := range columns {
		chart.Labels = append(chart.Labels, fmt.Sprintf("%d Mar", 2*i+1))
	}
	for i, severity := range severities {
		series := document.Series{Name: severity.Text, Tone: severity.Tone}
		for j := range columns {
			series.Values = append(series.Values, factor*((14-j)*(i+1)/7+j%2))
		}
		chart.Series = append(chart.Series, series)
	}
	return chart
}

func summary(factor, columns int) document.Section {
	var figures []document.Fact
	bars := &document.Bars{Title: "Findings by severity"}
	for i, severity := range severities {
		count := factor * (i*7%11 + 1)
		figures = append(figures, document.Fact{Label: severity.Text, Value: document.Span{Text: fmt.Sprint(count), Tone: severity.Tone}})
		bars.Bars = append(bars.Bars, document.Bar{Label: severity.Text, Value: count, Tone: severity.Tone})
	}
	return document.Section{ID: "summary", Title: "Executive summary", Blocks: []document.Block{
		{Paragraph: paragraph}, {Figures: figures},
		{Note: &document.Note{Tone: document.Critical, Title: "Act this week",
			Text: "One flaw exposes customer records to anyone on the internet."}},
		{Bars: bars}, {Trend: trendOf(columns, factor)}, {Heading: "What to do first"},
		{List: &document.List{Numbered: true, Items: []document.Span{plain("Bind every query's parameters."), plain(paragraph)}}},
		{List: &document.List{Items: []document.Span{{Text: "A guide to safe queries", Link: "https://guide.example.org/"},
			plain("Scan again.")}}},
	}}
}

func fullReport(findings int) document.Document {
	index := &document.Table{Columns: []document.Column{{Title: "Severity", Weight: 1}, {Title: "Finding", Weight: 5},
		{Title: "Address", Weight: 5}, {Title: "CVSS", Weight: 1, Numeric: true}}}
	details := document.Section{ID: "details", Title: "Findings in detail"}
	for n := range findings {
		part := finding(n)
		details.Parts = append(details.Parts, part)
		index.Rows = append(index.Rows,
			[]document.Span{part.Badge, {Text: part.Title, Link: "#" + part.ID}, part.Blocks[0].Facts[0].Value, plain("9.8")})
	}
	return document.Document{
		Title: "Web application security assessment", Subject: "https://shop.example.com", Created: time.Date(2026, 3, 23, 9, 0, 0, 0, time.UTC),
		Cover: []document.Fact{fact("Date", "23 March 2026"), fact("Scan", "Full, signed in"),
			{Label: "Overall risk", Value: severities[0]}, fact("Findings", fmt.Sprint(findings)), fact("Prepared for", "The board")},
		Brand: document.Brand{
			Company: "Northwind Security", Color: document.HouseColor, Footer: "Confidential. For the addressee only.",
			Contact: "security@example.com",
			Logo:    ring(120, 120, color.RGBA{0x20, 0x80, 0xc0, 0xff}),
		},
		Sections: []document.Section{summary(1, 12),
			{ID: "index", Title: "Findings at a glance", Blocks: []document.Block{{Table: index}}}, details},
	}
}

// reportSaying has text in every place that takes one.
func reportSaying(text string) document.Document {
	spans := []document.Span{plain(text), {Text: text, Mono: true, Link: "https://example.com/" + text},
		{Text: text, Tone: document.Medium, Link: "#part"}}
	facts := []document.Fact{{Label: text, Value: spans[0]}, {Label: text, Value: spans[1]}, {Label: text, Value: spans[2]}}
	blocks := []document.Block{
		{Heading: text}, {Paragraph: text}, {Note: &document.Note{Title: text, Text: text}}, {List: &document.List{Items: spans}},
		{Facts: facts}, {Figures: facts},
		{Table: &document.Table{Columns: []document.Column{{Title: text}, {Title: text, Weight: 40}, {Title: text, Numeric: true}},
			Rows: [][]document.Span{spans, spans}}},
		{Code: &document.Code{Caption: text, Text: text, Mark: text[len(text)/2:]}},
		{Bars: &document.Bars{Title: text, Bars: []document.Bar{{Label: text, Value: 1 << 60}, {Label: text, Value: -1}}}},
		{Trend: &document.Trend{Title: text, Labels: []string{text, text},
			Series: []document.Series{{Name: text, Values: []int{1 << 60}}, {Name: text}}}},
	}
	return document.Document{
		Title: text, Subject: text, Cover: facts,
		Brand: document.Brand{Company: text, Footer: text, Contact: text, Color: document.Color{R: 0xff, G: 0xe0},
			Logo: ring(200, 40, color.White)},
		Sections: []document.Section{{
			ID: "chapter", Title: text, Badge: spans[2],
			Parts: []document.Section{{ID: "part", Title: text, Badge: spans[2], Blocks: blocks}},
		}},
	}
}

var hostileTexts = map[string]string{
	"empty":   "",
	"white":   " \n\t\r\n" + strings.Repeat(" ", 400) + "x" + strings.Repeat("\n", 80) + "y",
	"address": "https://example.com/" + strings.Repeat("segment/next?key=value&", 40) + strings.Repeat("W", 1100),
	"scripts": "Внедрение SQL в поиске. " + strings.Repeat("検索機能に「SQLインジェクション」の脆弱性があります。", 3) +
		" 취약점 🔥👩‍💻❤️ مرحبا <b>&amp;</b> {nb} (a\\b))",
	"unprinted":  "a\x00b\x1b[31m\u202egpj.exe\u2066\xff\xfe\xed\xa0\x80\uffff\U0010ffff",
	"many words": strings.Repeat("several ordinary words ", 150),
}
