package jsanalysis

import (
	"bytes"
	"errors"
	"regexp"

	"assay/internal/scanner/page/jsonscan"
)

var (
	vendored = regexp.MustCompile(`(?:^|/)(?:node_modules|bower_components|jspm_packages|vendor|~|\(webpack\))/|webpack/(?:bootstrap|runtime)`)
	notCode  = regexp.MustCompile(`(?i)\.(?:css|s[ac]ss|less|svg|json|md)(?:$|\?)`)
	template = regexp.MustCompile(`(?i)\.html?$`)
	// componentScript is the code in a Vue or Svelte component.
	componentScript = regexp.MustCompile(`(?is)<script[^>]*>(.*?)</script>`)
	component       = regexp.MustCompile(`\.(?:vue|svelte)$`)
)

type sourceMap struct {
	Version        int      `json:"version"`
	Sources        []string `json:"sources"`
	SourcesContent []string `json:"sourcesContent"`
	IgnoreList     []int    `json:"ignoreList"`
	Sections       []struct {
		Map sourceMap `json:"map"`
	} `json:"sections"`
}

// ReadSourceMap reads the sources that a source map embeds, but for those of
// libraries. Their imports name files that are not served, so it gives no Modules.
func ReadSourceMap(content []byte, marker string) (Result, error) {
	content = bytes.TrimPrefix(content, []byte("\uFEFF"))
	// The format allows a first line that stops the map from running as a script.
	if bytes.HasPrefix(content, []byte(")]}")) {
		_, content, _ = bytes.Cut(content, []byte("\n"))
	}
	var m sourceMap
	if err := jsonscan.Unmarshal(content, &m); errors.Is(err, jsonscan.ErrTooManyValues) {
		return Result{Partial: true}, nil
	} else if err != nil || m.Version == 0 {
		return Result{}, errors.New("not a source map: expected a JSON object with version and sources")
	}
	r := newAnalyser(marker)
	r.readSources(m)
	for _, section := range m.Sections {
		r.readSources(section.Map)
	}
	reading := r.finish()
	reading.Modules, reading.SourceMap = nil, ""
	return reading, nil
}

func (r *analyser) readSources(m sourceMap) {
	ignored := map[int]bool{}
	for _, i := range m.IgnoreList {
		ignored[i] = true
	}
	for i, source := range m.SourcesContent[:min(len(m.SourcesContent), len(m.Sources))] {
		switch name := m.Sources[i]; {
		case source == "" || ignored[i] || vendored.MatchString(name) || notCode.MatchString(name):
		case template.MatchString(name):
			if len(source) <= maxText && markupLink.MatchString(source) {
				r.add(&r.Markup, source)
			}
		case component.MatchString(name) && componentScript.MatchString(source):
			for _, block := range componentScript.FindAllStringSubmatch(source, maxAlternatives) {
				r.read(block[1])
			}
		default:
			r.read(source)
		}
	}
}
