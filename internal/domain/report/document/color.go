package document

import (
	"cmp"
	"fmt"
	"math"
)

// Color is in sRGB.
type Color struct{ R, G, B uint8 }

// The colours that every format shares.
var (
	White = Color{0xff, 0xff, 0xff}
	// Ink is for text, Muted for labels and captions, Rule for lines, and Panel for the ground of code and table heads.
	Ink   = Color{0x1b, 0x22, 0x30}
	Muted = Color{0x5a, 0x64, 0x75}
	Rule  = Color{0xd9, 0xde, 0xe6}
	Panel = Color{0xf4, 0xf6, 0xf9}
	// Highlight is the ground of a Code's mark.
	Highlight = Color{0xff, 0xe9, 0x9e}
	// HouseColor is that of a report with no brand.
	HouseColor = Color{0x1f, 0x3a, 0x5f}
)

// BrandColor reads #rrggbb, and gives HouseColor for anything else.
func BrandColor(hex string) (c Color) {
	if _, err := fmt.Sscanf(hex, "#%02x%02x%02x", &c.R, &c.G, &c.B); err != nil {
		return HouseColor
	}
	return c
}

// Hex gives the colour as #rrggbb.
func (c Color) Hex() string { return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B) }

// MarshalText gives Hex.
func (c Color) MarshalText() ([]byte, error) { return []byte(c.Hex()), nil }

// leastContrast is what WCAG asks of ordinary text.
const leastContrast = 4.5

func (c Color) luminance() float64 {
	linear := func(channel uint8) float64 {
		if v := float64(channel) / 255; v > 0.04045 {
			return math.Pow((v+0.055)/1.055, 2.4)
		}
		return float64(channel) / 255 / 12.92
	}
	return 0.2126*linear(c.R) + 0.7152*linear(c.G) + 0.0722*linear(c.B)
}

func (c Color) showsOnWhite() bool { return 1.05/(c.luminance()+0.05) >= leastContrast }

// Contrast is the colour for text on c.
func (c Color) Contrast() Color {
	if c.showsOnWhite() {
		return White
	}
	return Color{}
}

// Readable is c, darkened until it can be read on white.
func (c Color) Readable() Color {
	for !c.showsOnWhite() {
		c = c.mix(Color{}, 0.1)
	}
	return c
}

// Tint is a pale ground on which Ink can be read.
func (c Color) Tint() Color { return c.mix(White, 0.91) }

func (c Color) mix(other Color, share float64) Color {
	blend := func(a, b uint8) uint8 { return uint8(float64(a) + (float64(b)-float64(a))*share) }
	return Color{blend(c.R, other.R), blend(c.G, other.G), blend(c.B, other.B)}
}

// Tone is what a colour means.
type Tone string

// The tones: the five severities, and two more.
const (
	Critical Tone = "critical"
	High     Tone = "high"
	Medium   Tone = "medium"
	Low      Tone = "low"
	Info     Tone = "info"
	Good     Tone = "good"
	Neutral  Tone = "neutral"
)

// Tones lists every tone.
var Tones = []Tone{Critical, High, Medium, Low, Info, Good, Neutral}

var toneColors = map[Tone]Color{
	Critical: {0x8e, 0x12, 0x30},
	High:     {0xd0, 0x3a, 0x1e},
	Medium:   {0xf0, 0xa9, 0x2b},
	Low:      {0x2f, 0x6f, 0xb5},
	Good:     {0x1e, 0x7b, 0x4f},
}

// Color is for fills. Text on it is in its Contrast, and text on white in its Readable.
func (t Tone) Color() Color {
	return cmp.Or(toneColors[t], Color{0x68, 0x72, 0x83})
}
