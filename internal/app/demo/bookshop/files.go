package bookshop

import (
	"io"
	"net/http"
	"path"
)

// disk stands in for a real one. Everything on it is made up.
var disk = map[string]string{
	"/srv/shop/samples/moby-dick.txt": "Call me Ishmael.\n",
	"/srv/shop/leaflets/hours.txt":    "Open from nine to five, Monday to Saturday.\n",
	"/srv/shop/.env":                  "APP_ENV=production\nDB_HOST=db.dog-eared.invalid\nDB_PASSWORD=made-up-marginalia\n",
	"/etc/passwd":                     "root:x:0:0:root:/root:/bin/sh\nbookseller:x:1000:1000::/srv/shop:/bin/sh\n",
}

func (s *Site) serveFile(w http.ResponseWriter, r *http.Request, name string) {
	content, found := disk[name]
	if !found {
		s.notFound(w, r)
		return
	}
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	_, _ = io.WriteString(w, content)
}

// sample joins a name to its folder without looking at it.
func (s *Site) sample(w http.ResponseWriter, r *http.Request) {
	name := r.FormValue("file")
	if !s.flawed(pathTraversal, "/sample") {
		name = path.Base(name)
	}
	s.serveFile(w, r, path.Join("/srv/shop/samples", name))
}

func (s *Site) leaflet(w http.ResponseWriter, r *http.Request) {
	s.serveFile(w, r, path.Join("/srv/shop/leaflets", path.Base(r.FormValue("file"))))
}

func (s *Site) environmentFile(w http.ResponseWriter, r *http.Request) {
	if !s.flawed(exposedFile, "/.env") {
		s.notFound(w, r)
		return
	}
	s.serveFile(w, r, "/srv/shop/.env")
}
