package pdf

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/png"

	"assay/internal/domain/report/document"
)

// logo is opaque, because fpdf gets the transparency of a PNG with a palette wrong.
type logo struct {
	png           []byte
	width, height float64
	ground        document.Color
}

// mountLogo lays the image on a ground where it shows. It gives nil for nil.
func mountLogo(source *document.Image) (*logo, error) {
	if source == nil {
		return nil, nil
	}
	original, err := png.Decode(bytes.NewReader(source.PNG))
	if err != nil {
		return nil, err
	}
	ground := document.White
	if hasPaleOutline(original) {
		ground = document.Ink
	}
	bounds := original.Bounds()
	mounted := image.NewRGBA(bounds)
	draw.Draw(mounted, bounds, image.NewUniform(color.RGBA{ground.R, ground.G, ground.B, 0xff}), image.Point{}, draw.Src)
	draw.Draw(mounted, bounds, original, bounds.Min, draw.Over)
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, mounted); err != nil {
		return nil, err
	}
	return &logo{encoded.Bytes(), float64(bounds.Dx()), float64(bounds.Dy()), ground}, nil
}

// hasPaleOutline tells whether more of the pixels that border on transparency would be lost on white than on ink.
func hasPaleOutline(img image.Image) bool {
	const pale, dark = 0xc8, 0x60
	lostOnWhite, lostOnInk := 0, 0
	bounds := img.Bounds()
	for y := bounds.Min.Y; y < bounds.Max.Y; y++ {
		afterClear := false
		for x := bounds.Min.X; x < bounds.Max.X; x++ {
			pixel := color.NRGBAModel.Convert(img.At(x, y)).(color.NRGBA)
			isClear := pixel.A < 0x80
			if afterClear && !isClear {
				pixel.A = 0xff
				if gray := color.GrayModel.Convert(pixel).(color.Gray).Y; gray > pale {
					lostOnWhite++
				} else if gray < dark {
					lostOnInk++
				}
			}
			afterClear = isClear
		}
	}
	return lostOnWhite > lostOnInk
}
