package upload

import (
	"image"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"strings"

	"assay/internal/scanner/endpoint"
)

// format is a kind of file that a sound form may take. Its readers ignore whatever follows the content.
type format struct{ extension, mediaType, content string }

var formats = []format{
	{"txt", "text/plain", ""},
	{"png", "image/png", onePixel(png.Encode)},
	{"gif", "image/gif", onePixel(func(w io.Writer, m image.Image) error { return gif.Encode(w, m, nil) })},
	{"jpg", "image/jpeg", onePixel(func(w io.Writer, m image.Image) error { return jpeg.Encode(w, m, nil) })},
	{"pdf", "application/pdf", "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n" +
		"2 0 obj<</Type/Pages/Kids[]/Count 0>>endobj\ntrailer<</Root 1 0 R>>\n%%EOF\n"},
}

func onePixel(encode func(io.Writer, image.Image) error) string {
	var content strings.Builder
	_ = encode(&content, image.NewGray(image.Rect(0, 0, 1, 1))) // Writing to a strings.Builder cannot fail.
	return content.String()
}

// file gives a file of the format that ends in text.
func (f format) file(stem, text string) endpoint.File {
	return endpoint.File{Name: stem + "." + f.extension, MediaType: f.mediaType, Content: f.content + text}
}
