package crawl

import (
	"embed"
	"net/url"
	"path"
	"strings"

	"assay/internal/scanmodel/spec"
)

//go:embed words
var words embed.FS

var (
	usualPaths       = wordsIn("paths")
	descriptionPaths = wordsIn("descriptions")
	usualParameters  = wordsIn("parameters")
)

func wordsIn(list string) []string {
	text, _ := words.ReadFile("words/" + list + ".txt") // The files are embedded.
	return strings.Fields(string(text))
}

// Seeds gives the first visits: the start URL, the root and index files of
// each origin, the fixed beginning of each include pattern, and the places to
// look in for usual paths and for descriptions.
func (f Fetcher) Seeds(start string, include []string) []Visit {
	base, err := url.Parse(start)
	if err != nil || resolve(base, start) == nil {
		return nil
	}
	first, _ := link{ref: start}.visit(base, f.Marker) // The limits on links do not apply to the user's own URL.
	first.Source, first.Start, first.Page = Linked, true, ""
	seeds := []Visit{first}
	if f.Type != spec.API {
		seeds = append(seeds, f.indexes(base, include)...)
	}
	if f.Shallow {
		return seeds
	}
	for _, folder := range f.folders(resolve(base, start)) {
		if f.Type != spec.API && !f.DryRun {
			seeds = append(seeds, f.pathTrials(folder)...)
		}
		if f.Type == spec.API || f.Type == spec.Full {
			seeds = append(seeds, f.searchBelow(folder)...)
		}
	}
	if f.Type == spec.API && graphQLPath.MatchString(base.Path) {
		seeds = append(seeds, Visit{Template: first.Template, Source: APIDescription})
	}
	return seeds
}

func (f Fetcher) indexes(base *url.URL, include []string) []Visit {
	var links []link
	for i, origin := range f.Gate.Scope().Origins() {
		links = append(links, link{ref: origin + "/robots.txt", source: Resource}, link{ref: origin + "/sitemap.xml", source: Resource})
		if i > 0 {
			links = append(links, link{ref: origin + "/", source: Guessed})
		}
	}
	for _, pattern := range include {
		if prefix, _, _ := strings.Cut(pattern, "*"); prefix != "" {
			links = append(links, link{ref: prefix, source: Guessed})
		}
	}
	var visits []Visit
	for _, l := range links {
		if visit, ok := f.permitted(l, base); ok {
			visits = append(visits, visit)
		}
	}
	return visits
}

// folders gives the root of each origin, and the start URL's folder. An API's
// start URL is itself the folder, unless it names a file.
func (f Fetcher) folders(start *url.URL) []*url.URL {
	var folders []*url.URL
	for _, origin := range f.Gate.Scope().Origins() {
		if root := resolve(start, origin+"/"); root != nil {
			folders = append(folders, root)
		}
	}
	own := "./"
	if name := path.Base(start.Path); !strings.HasSuffix(start.Path, "/") && !documentFile.MatchString(name) && f.Type != spec.Web {
		own += url.PathEscape(name) + "/"
	}
	if folder := resolve(start, own); folder != nil && folder.Path != "/" {
		folders = append(folders, folder)
	}
	return folders
}
