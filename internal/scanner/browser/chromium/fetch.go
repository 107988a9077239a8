package chromium

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/chromedp/cdproto/network"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/lexicon"
)

const (
	// maxImages is how many plain image and media files one job fetches.
	maxImages = 8
	// blankImage is a GIF of one pixel.
	blankImage = "GIF89a\x01\x00\x01\x00\x80\x00\x00\x00\x00\x00\xff\xff\xff!\xf9\x04\x01\x00\x00\x00\x00," +
		"\x00\x00\x00\x00\x01\x00\x01\x00\x00\x02\x02D\x01\x00;"
)

var (
	imageFile = lexicon.MustPattern("surface", "media_file")

	errNotNeeded   = errors.New("the page does not need it")
	errLeftToCrawl = errors.New("the crawl sends it")
)

// fetch gets the reply to a request, from the gate or from what the gate gave before.
func (t *traffic) fetch(ctx context.Context, req endpoint.Request, u resourceUse) (*endpoint.Response, error) {
	plainGet := req.Method == http.MethodGet && len(req.Body) == 0
	static, image := plainGet && u.isStatic(), plainGet && u.isImage()
	// A script can put what it has read, such as a cookie, in an address.
	public := static && t.gate.Outside(req.URL) && !t.gate.Redactor().IsPrivate(req.URL)
	// The crawl sends these itself: it sees a form's markup, and keeps count of the scan's records.
	if t.gate.Capped(req) || req.Control.Form && t.gate.Refusal(req).IsUnproven() {
		return nil, errLeftToCrawl
	}
	if !public {
		if refusal := t.gate.Decline(req); refusal != nil {
			return nil, refusal
		}
	}
	if req.Header.Get("Service-Worker") != "" {
		// It would answer the page's requests itself, and download the whole site to do so.
		return nil, errNotNeeded
	}
	if !static && !image {
		return t.send(ctx, req, false)
	}

	if reply := t.files.get(req.URL); reply != nil {
		return reply, nil
	}
	if image && imageFile.MatchString(req.URL) && t.imagesLeft.Add(-1) < 0 {
		return blank(0), nil
	}
	for _, name := range []string{"If-None-Match", "If-Modified-Since", "Range", "If-Range"} {
		req.Header.Del(name)
	}
	req.Large = static
	reply, err := t.send(ctx, req, public)
	if err == nil {
		t.store(req.URL, reply, image)
	}
	return reply, err
}

func (t *traffic) send(ctx context.Context, req endpoint.Request, public bool) (reply *endpoint.Response, err error) {
	if err := t.spend(); err != nil {
		return nil, err
	}
	if public {
		reply, err = t.gate.Asset(ctx, req.URL, req.Header)
	} else {
		reply, err = t.gate.Send(ctx, req)
	}
	t.noteFailure(err)
	return reply, err
}

// store keeps a reply for later jobs, unless it may be a passing failure or a login page.
func (t *traffic) store(address string, reply *endpoint.Response, image bool) {
	switch {
	case image && reply.Status == http.StatusOK && strings.HasPrefix(reply.MediaType(), "image/"):
		t.files.put(address, blank(reply.Status))
	case reply.Status == http.StatusNotFound, image && reply.Status/100 == 2:
		t.files.put(address, &endpoint.Response{Status: reply.Status})
	case reply.Status == http.StatusOK && !reply.Truncated && !reply.IsHTML() && !isPersonal(reply.Header):
		kept := &endpoint.Response{Status: reply.Status, Header: reply.Header.Clone(), Body: reply.Body}
		kept.Header.Del("Set-Cookie")
		t.files.put(address, kept)
	}
}

// isPersonal recognises a script that is made for each request, and may hold a
// token. No-store alone does not say so: many servers put it on everything.
func isPersonal(header http.Header) bool {
	return strings.Contains(header.Get("Cache-Control"), "no-store") && header.Get("Etag") == "" && header.Get("Last-Modified") == ""
}

// blank stands in for an image. Its status is 0 if the image was never fetched.
func blank(status int) *endpoint.Response {
	return &endpoint.Response{Status: status, Header: http.Header{"Content-Type": {"image/gif"}}, Body: []byte(blankImage)}
}

// resourceUse is what a page wants a reply for.
type resourceUse struct {
	kind network.ResourceType
	// top is set for the tab's own frame.
	top bool
}

func (u resourceUse) isStatic() bool {
	return u.kind == network.ResourceTypeScript || u.kind == network.ResourceTypeStylesheet || u.kind == network.ResourceTypeFont
}

func (u resourceUse) isImage() bool {
	return u.kind == network.ResourceTypeImage || u.kind == network.ResourceTypeMedia
}

func guessUse(header http.Header) resourceUse {
	switch destination := header.Get("Sec-Fetch-Dest"); {
	case destination == "script" || strings.HasSuffix(destination, "worker") || header.Get("Service-Worker") != "":
		return resourceUse{kind: network.ResourceTypeScript}
	case strings.HasPrefix(header.Get("Accept"), "image/"):
		return resourceUse{kind: network.ResourceTypeImage}
	case strings.HasPrefix(header.Get("Accept"), "text/html"):
		return resourceUse{kind: network.ResourceTypeDocument}
	default:
		return resourceUse{kind: network.ResourceTypeFetch}
	}
}
