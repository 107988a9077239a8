package crawl

import (
	"bytes"
	"compress/gzip"
	"io"
	"net/http"
	"path"
	"strings"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/memory"
	"assay/internal/scanner/page/jsanalysis"
	"assay/internal/scanner/page/urlscan"
)

// read finds the links in a reply, by its type.
func (f Fetcher) read(visit Visit, resp *endpoint.Response) document {
	var doc document
	switch {
	case resp.IsRedirect() && visit.Entry != 0:
		doc.base = visit.Page
		doc.add(link{ref: resolvedAgainst(visit.URL, resp.Header.Get("Location")), source: Resource, script: true})
	case resp.IsRedirect():
		doc.links = []link{{ref: resp.Header.Get("Location"), source: visit.Source, kind: visit.Kind, redirect: true}}
	case (visit.Source == Resource || visit.Source == Asset) && resp.Status != http.StatusOK:
		return doc
	default:
		doc = f.readBody(visit, resp)
		doc.cutOff = doc.cutOff || len(doc.links) >= maxLinksPerPage
	}
	if f.Type == spec.API && resp.IsHTML() && !resp.IsRedirect() {
		doc.links = nil
	}
	doc.readHeader(visit, resp)
	return doc
}

func (f Fetcher) readBody(visit Visit, resp *endpoint.Response) document {
	var doc document
	kind, extension := resp.MediaType(), path.Ext(visit.Path())
	switch {
	case resp.IsHTML():
		if visit.Source != Resource && (visit.Source != Asset || isDynamic(visit, resp)) {
			doc = f.readPage(resp)
		}
	case visit.Entry != 0 && (extension == ".map" || bytes.HasPrefix(resp.Body, []byte(`{"version"`))):
		if reading, err := jsanalysis.ReadSourceMap(resp.Body, f.Marker); err == nil {
			doc.base = visit.Page
			doc.addReading(reading, scriptAt{visit.URL, f.Marker, 0})
		}
	case strings.Contains(kind, "json") || extension == ".webmanifest":
		doc.links, doc.layout = readJSON(resp.Body)
	case f.Type == spec.API:
	case strings.HasSuffix(visit.Path(), "/robots.txt"):
		doc.links = robotsLinks(resp.Text())
	case kind == "text/css" || extension == ".css":
		doc.addStyle(resp.Text())
	case strings.Contains(kind, "svg"):
		doc.addMarkup(resp.Text(), f.Marker, 1)
	case visit.Page != "" || strings.HasSuffix(kind, "script"):
		doc.base, doc.evidence.Source = visit.Page, resp.Text()
		reading := f.Scripts.ReadWith(visit.Dependencies.Context.Globals, doc.evidence.Source, f.Marker)
		doc.addReading(reading, scriptAt{visit.URL, f.Marker, 0})
	case visit.Source == Resource && bytes.HasPrefix(resp.Body, []byte("\x1f\x8b")):
		doc.links, doc.cutOff = zippedIndexLinks(resp.Body)
	case visit.Source == Resource:
		doc.links = indexLinks(resp.Text(), maxLinksPerPage)
	case strings.Contains(kind, "xml") || extension == ".xml" || strings.HasPrefix(kind, "text/"):
		doc.links = indexLinks(resp.Text(), maxMentions)
	}
	return doc
}

// zippedIndexLinks reads as much of a compressed sitemap as a large reply may hold.
func zippedIndexLinks(body []byte) (links []link, cutOff bool) {
	reader, err := gzip.NewReader(bytes.NewReader(body))
	if err != nil {
		return nil, false
	}
	defer memory.ParseNow(3 * gate.MaxLargeBytes)()
	text, _ := io.ReadAll(io.LimitReader(reader, gate.MaxLargeBytes)) // What precedes an error is still worth reading.
	var doc document
	for _, l := range indexLinks(string(text), maxLinksPerPage) {
		l.ref = strings.Clone(l.ref) // so that the text is not kept for it
		doc.keep(l)
	}
	return doc.links, doc.cutOff || len(text) == gate.MaxLargeBytes
}

func (d *document) readHeader(visit Visit, resp *endpoint.Response) {
	// A script's links resolve against its page, but its headers against itself.
	own := func(ref string) string { return resolvedAgainst(visit.URL, ref) }
	d.add(link{ref: own(urlscan.InRefresh(resp.Header.Get("Refresh")))})
	d.add(link{ref: own(resp.Header.Get("Content-Location")), source: Guessed})
	if !resp.IsRedirect() {
		d.add(link{ref: own(resp.Header.Get("Location")), source: Guessed})
	}
	for _, value := range resp.Header.Values("Link") {
		for _, entry := range urlscan.InLinkHeader(value) {
			d.add(related(own(entry.Address), entry.Relation))
		}
	}
	for _, name := range []string{"Content-Security-Policy", "Content-Security-Policy-Report-Only"} {
		for _, ref := range urlscan.InPolicy(strings.Join(resp.Header.Values(name), ";")) {
			d.addAsset(own(ref), "report")
		}
	}
	if visit.Entry != 0 {
		d.add(link{ref: own(resp.Header.Get("SourceMap")), source: Resource, script: true})
		d.add(link{ref: own(resp.Header.Get("X-SourceMap")), source: Resource, script: true})
	}
}
