package produce

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	_ "image/gif"  // for image.Decode
	_ "image/jpeg" // likewise
	"image/png"
	"io"
	"net/http"
	"time"

	"golang.org/x/image/draw"
	_ "golang.org/x/image/webp" // likewise

	"assay/internal/domain/report/document"
	"assay/internal/platform"
	"assay/internal/platform/netguard"
)

const (
	logoTimeout   = 10 * time.Second
	maxLogoBytes  = 5 << 20
	maxLogoPixels = 16_000_000
	// logoSide is the most pixels each way that a document gets.
	logoSide = 800
)

// fetchLogo's error is a clause that may be shown. It says nothing of a reply's content.
func fetchLogo(ctx context.Context, guard netguard.Guard, address string) (*document.Image, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, errors.New("its address is not valid")
	}
	request.Header.Set("User-Agent", "Assay/"+platform.Version)
	transport := &http.Transport{DialContext: guard.DialContext, DisableKeepAlives: true, MaxResponseHeaderBytes: 64 << 10}
	client := http.Client{Timeout: logoTimeout, Transport: transport}
	response, err := client.Do(request)
	if _, refused := errors.AsType[*netguard.RefusedError](err); refused {
		return nil, errors.New("its address is not a public one, and the operator has not allowed it")
	} else if err != nil {
		return nil, errors.New("its server did not answer")
	}
	defer func() { _ = response.Body.Close() }() // It was only read.
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("its server answered with status %d", response.StatusCode)
	}
	content, err := io.ReadAll(io.LimitReader(response.Body, maxLogoBytes+1))
	switch {
	case err != nil:
		return nil, errors.New("its server did not send all of it in time")
	case len(content) > maxLogoBytes:
		return nil, fmt.Errorf("it is larger than %d MB", maxLogoBytes>>20)
	}
	return redrawn(content)
}

// redrawn keeps nothing of a file but its pixels.
func redrawn(content []byte) (*document.Image, error) {
	notAnImage := errors.New("it is not a PNG, JPEG, GIF or WebP image")
	size, _, err := image.DecodeConfig(bytes.NewReader(content))
	switch {
	case err != nil || size.Width < 1 || size.Height < 1:
		return nil, notAnImage
	case size.Width > maxLogoPixels/size.Height:
		return nil, fmt.Errorf("it has more than %d million pixels", maxLogoPixels/1_000_000)
	}
	original, _, err := image.Decode(bytes.NewReader(content))
	if err != nil {
		return nil, notAnImage
	}
	scale := min(1, logoSide/float64(max(size.Width, size.Height)))
	small := image.NewNRGBA(image.Rect(0, 0, max(1, int(scale*float64(size.Width))), max(1, int(scale*float64(size.Height)))))
	draw.BiLinear.Scale(small, small.Bounds(), original, original.Bounds(), draw.Src, nil)
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, small); err != nil {
		return nil, notAnImage
	}
	return &document.Image{PNG: encoded.Bytes(), Width: small.Rect.Dx(), Height: small.Rect.Dy()}, nil
}
