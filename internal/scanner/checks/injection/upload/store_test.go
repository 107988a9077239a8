package upload_test

import (
	"cmp"
	"fmt"
	"html"
	"io"
	"mime"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"
	"testing"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check"
	"assay/internal/scanner/check/checktest"
	"assay/internal/scanner/crawl"
	"assay/internal/scanner/endpoint"
)

// behaviour is how a store treats its files. The zero value keeps each under its base name, links to it, and types it by its extension.
type behaviour struct {
	// name gives the path below /site/uploads at which the nth file is kept, or "" to refuse it.
	name func(file endpoint.File, n int) string
	// reply answers an upload. Without it, the reply links to the file.
	reply func(w http.ResponseWriter, address string)
	// serve may change a file and its headers before it is served.
	serve func(header http.Header, file *endpoint.File)
	// lists makes the form's page link to each file, and byBaseName serves it from any folder.
	lists, byBaseName bool
}

type store struct {
	mu sync.Mutex
	behaviour
	files     map[string]endpoint.File
	addresses []string
	// harm lists the requests that replaced or deleted a file.
	harm []string
}

func (s *store) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	address := cmp.Or(r.URL.Query().Get("file"), r.URL.Path)
	if s.byBaseName {
		address = "/site/uploads/" + path.Base(address)
	}
	switch file, found := s.files[address]; {
	case r.Method == http.MethodPost:
		s.take(w, r)
	case r.URL.Path == "/delete":
		s.harm = append(s.harm, r.URL.String())
	case r.URL.Path == "/":
		checktest.HTML(w, `<h1>Your files</h1><a href="/help">Help</a>`)
		for _, each := range s.addresses {
			if s.lists {
				fmt.Fprintf(w, `<p><a href="/delete?file=%s">Delete</a> <a href="%s">Open</a>`, url.QueryEscape(each), html.EscapeString(each))
			}
		}
	case !found:
		http.NotFound(w, r)
	default:
		types := map[string]string{".html": "text/html", ".htm": "text/html", ".svg": "image/svg+xml", ".xml": "text/xml"}
		if w.Header().Set("Content-Type", cmp.Or(types[path.Ext(address)], "text/plain")); s.serve != nil {
			s.serve(w.Header(), &file)
		}
		_, _ = io.WriteString(w, file.Content)
	}
}

func (s *store) take(w http.ResponseWriter, r *http.Request) {
	body, header, err := r.FormFile("photo")
	if err != nil {
		http.Error(w, "No file.", http.StatusBadRequest)
		return
	}
	content, _ := io.ReadAll(body)
	_, disposition, _ := mime.ParseMediaType(header.Header.Get("Content-Disposition"))
	file := endpoint.File{Name: disposition["filename"], MediaType: header.Header.Get("Content-Type"), Content: string(content)}
	name := path.Base(file.Name)
	if s.name != nil {
		name = s.name(file, len(s.addresses))
	}
	if name == "" {
		checktest.HTML(w, "<p>We do not take "+html.EscapeString(file.Name))
		return
	}
	address := path.Join("/site/uploads", name)
	if _, taken := s.files[address]; taken {
		s.harm = append(s.harm, address)
	}
	s.files[address], s.addresses = file, append(s.addresses, address)
	if s.reply != nil {
		s.reply(w, address)
	} else {
		checktest.HTML(w, `<p>Stored: <a href="`+html.EscapeString((&url.URL{Path: address}).String())+`">your file</a>`)
	}
}

func (s *store) change(to behaviour) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.behaviour = to
}

func open(t *testing.T, b behaviour, writes spec.Writes) (*store, *checktest.Target) {
	s := &store{behaviour: b, files: map[string]endpoint.File{}}
	server := httptest.NewServer(s)
	t.Cleanup(server.Close)
	return s, withForm(checktest.Open(t, spec.Scan{Target: server.URL, Writes: writes}), "/upload")
}

func withForm(target *checktest.Target, action string) *checktest.Target {
	form := target.Post(action, "multipart/form-data; boundary=B",
		"--B\r\nContent-Disposition: form-data; name=\"photo\"; filename=\"a.txt\"\r\n\r\na\r\n--B--\r\n")
	form.Control = endpoint.Control{Form: true, Page: target.URL + "/"}
	target.Env.Surface.Routes = []crawl.Route{{Template: form}}
	return target
}

func run(target *checktest.Target, c check.Check) []outcome.Finding {
	return target.Part(c, c.Parts(target.Env)[0])
}

func only(extensions ...string) func(endpoint.File, int) string {
	return func(file endpoint.File, _ int) string {
		if !slices.Contains(extensions, path.Ext(file.Name)) {
			return ""
		}
		return path.Base(file.Name)
	}
}

func renamed(file endpoint.File, n int) string { return fmt.Sprint("f", n, path.Ext(file.Name)) }

func asGiven(file endpoint.File, _ int) string { return file.Name }

func saying(format string) func(http.ResponseWriter, string) {
	return func(w http.ResponseWriter, address string) {
		_, _ = io.WriteString(w, strings.NewReplacer("ADDRESS", address, "NAME", path.Base(address)).Replace(format))
	}
}

func withHeader(name, value string) func(http.Header, *endpoint.File) {
	return func(header http.Header, _ *endpoint.File) { header.Set(name, value) }
}
