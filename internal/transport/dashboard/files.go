package dashboard

import (
	"embed"
	"html/template"
	"io/fs"
	"mime"
	"net/http"
	"path"
	"strings"
	"sync"

	"assay/internal/platform/ids"
)

//go:embed pages parts assets
var files embed.FS

// templates gives each page's set, by name: its own file, and all of parts.
var templates = sync.OnceValue(func() map[string]*template.Template {
	shared := template.Must(template.New("").Funcs(formats).Funcs(fieldSteps).Funcs(template.FuncMap{
		"asset": assetAddress, "confirmation": func(view) string { return "" },
	}).ParseFS(files, "parts/*.html"))
	sets := map[string]*template.Template{}
	names, _ := fs.Glob(files, "pages/*.html") // The pattern is valid.
	for _, name := range names {
		set := template.Must(shared.Clone())
		set.Funcs(template.FuncMap{"confirmation": func(v view) (template.HTML, error) { return confirmation(set, v) }})
		sets[strings.TrimSuffix(path.Base(name), ".html")] = template.Must(set.ParseFS(files, name))
	}
	return sets
})

const assetPattern = "GET /assets/{name}"

// assetVersion changes with any asset, so that browsers may keep them for good.
var assetVersion = sync.OnceValue(func() string {
	var contents []string
	entries, _ := files.ReadDir("assets") // It is embedded.
	for _, entry := range entries {
		content, _ := files.ReadFile("assets/" + entry.Name())
		contents = append(contents, string(content))
	}
	return ids.Digest(contents...)[:10]
})

func assetAddress(name string) string { return "/assets/" + name + "?v=" + assetVersion() }

func serveAsset(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Security-Policy", policy)
	w.Header().Set("X-Content-Type-Options", "nosniff")
	content, err := files.ReadFile("assets/" + r.PathValue("name"))
	if err != nil {
		http.NotFound(w, r)
		return
	}
	if r.URL.Query().Get("v") == assetVersion() {
		w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	}
	w.Header().Set("Content-Type", mime.TypeByExtension(path.Ext(r.PathValue("name"))))
	_, _ = w.Write(content) // It fails only when the browser has gone.
}
