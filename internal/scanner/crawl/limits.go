package crawl

import "assay/internal/scanmodel/spec"

// Limits bound a crawl.
type Limits struct {
	Depth int
	Pages int
	// Samples is how many addresses of one shape are read for their links, and
	// how many assets of one folder and kind.
	Samples int
	// Variants is how many different words in a template's parameters are read,
	// as in ?page=about and ?page=news.
	Variants int
	// Screens is on how many screens of one script an input is tested, besides those that a command
	// such as action=export names. Contexts is beside how many sets of other parameters on each.
	Screens, Contexts int
	// Repeats is how many further tests the inputs of one screen get in all, beside other parameters than in their first.
	Repeats int
	// HeaderRoutes is how many routes get header and cookie inputs.
	HeaderRoutes int `json:"AmbientRoutes"`
	// Browsed is how many jobs the browser gets.
	Browsed int
	// Tried is how many routes are tried for hidden parameters.
	Tried int
	// Bytes bounds the requests that the state holds. Zero means no bound.
	Bytes int
}

// LimitsFor gives the limits of a mode.
func LimitsFor(mode spec.Mode) Limits {
	switch mode {
	case spec.Quick:
		return Limits{
			Depth: 8, Pages: 500, Samples: 3, Variants: 25, Screens: 8, Contexts: 1, Repeats: 4,
			HeaderRoutes: 40, Browsed: 25, Tried: 15, Bytes: 8 << 20,
		}
	case spec.Deep:
		return Limits{
			Depth: 60, Pages: 50_000, Samples: 25, Variants: 500, Screens: 100, Contexts: 8, Repeats: 200,
			HeaderRoutes: 5000, Browsed: 2000, Tried: 1500, Bytes: 96 << 20,
		}
	default:
		return Limits{
			Depth: 25, Pages: 12_000, Samples: 8, Variants: 100, Screens: 24, Contexts: 3, Repeats: 8,
			HeaderRoutes: 400, Browsed: 300, Tried: 150, Bytes: 32 << 20,
		}
	}
}

// allowance is how many visits of a purpose may be made.
func (l Limits) allowance(p purpose) int {
	switch p {
	case toBrowse:
		return l.Browsed
	case toTryNames:
		return l.Tried
	case toReadAgain:
		return l.Variants
	case toCompareCode:
		return l.Pages / 4
	case toFetchAsset:
		return l.Pages / 2
	default:
		return l.Pages
	}
}
